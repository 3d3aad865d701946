#!/bin/sh
# Prints the version of this source tree, without a build.
sed -n 's/.*Tool(name: "ipascan", version: "\(.*\)").*/\1/p' "$(dirname "$0")/../Sources/Audit/Report/Report.swift" | grep .
