#!/bin/sh
# Usage: scripts/install-packages.sh PACKAGE...
# Installs those of the Debian packages that are missing. Does nothing, and needs no rights, when none is.
# On macOS it installs the Homebrew formulae that Package.swift names instead.
set -eu

if [ "$(uname -s)" = Darwin ] && command -v brew >/dev/null; then
    for formula in pkgconf $(sed -n 's/.*brew: "\([^"]*\)".*/\1/p' "$(dirname "$0")/../Package.swift"); do
        [ -e "$(brew --prefix)/opt/$formula" ] || brew install "$formula" >&2
    done
    exit 0
fi

if ! command -v apt-get >/dev/null; then
    echo "This is not a Debian system, so nothing is installed. docs/install.md lists what is needed." >&2
    exit 0
fi

installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
for package; do
    shift
    echo "$installed" | grep -Fqx "installed $package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install $*" >&2
    exit 1
fi
echo "Installing $*" >&2
as_root apt-get update -qq >&2
as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" >&2
