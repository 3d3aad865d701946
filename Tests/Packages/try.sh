#!/bin/sh
# Usage: try.sh IPASCAN APP FOLDER
# Has an installed ipascan audit APP alone, in a batch's worker, and on its server over HTTPS, and requires the same
# report of all three. It leaves that in FOLDER as report.json and report.html, with a function in code.txt.
# FOLDER holds cert.pem and key.pem, for 127.0.0.1. The script needs only what a bare system has.
set -eu
ipascan=$1 app=$2
cd "$3"
day=--as-of=2026-12-01
export IPASCAN_API_KEY=key-of-the-package-check

"$ipascan" scan "$app" "$day" --format json --output report.html >report.json
echo "$app" | "$ipascan" scan --inputs-from - "$day" --output-dir batch >/dev/null 2>&1
cmp report.json "batch/$(basename "$app" .ipa).json"

# This loads Capstone, which nothing links.
place=$(awk -F '"' '$2 == "address" { address = $4 } address && $2 == "path" { print $4 ":" address; exit }' report.json)
"$ipascan" show code "$app" "$place" >code.txt

: >server.log
"$ipascan" serve --host 127.0.0.1 --port 0 --data data --tls-cert cert.pem --tls-key key.pem 2>>server.log &
server=$!
trap 'kill "$server" 2>/dev/null; wait' EXIT
tries=0
until address=$(grep -o 'https://127\.0\.0\.1:[0-9]*' server.log); do
    tries=$((tries + 1))
    if [ "$tries" -gt 300 ] || ! kill -0 "$server"; then cat server.log >&2 && exit 1; fi
    sleep 0.2
done
no_proxy=127.0.0.1 "$ipascan" upload "$app" "$day" --server "$address" --ca-cert cert.pem --format json >uploaded.json
cmp report.json uploaded.json
