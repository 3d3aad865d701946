#!/bin/sh
# Usage: scripts/build-deb.sh TREE FOLDER
# Packs what `make install DESTDIR=TREE PREFIX=/usr` wrote into a .deb in FOLDER, and prints its path.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
tree=$(realpath "$1")
umask 022

if objdump --private-headers "$tree"/usr/bin/* | grep -Eq 'NEEDED +lib(swift|Foundation)'; then
    echo "The executables need the Swift toolchain's libraries. Build them with --static-swift-stdlib." >&2
    exit 1
fi

# dpkg-shlibdeps works only beside a debian/control file.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/debian"
touch "$work/debian/control"
install -d -m 755 "$tree/DEBIAN"
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$tree"/usr/bin/*)
# It is loaded on demand, so dpkg-shlibdeps does not see it.
capstone=libcapstone$(pkg-config --modversion capstone | cut -d . -f 1)

gzip -9n "$tree"/usr/share/man/man1/*.1
install -m 644 "$project/LICENSE" "$tree/usr/share/doc/ipascan/copyright"
# Debian's zsh looks for a package's completions here.
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"

version=$("$tree/usr/bin/ipascan" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
size=$(du -sk "$tree" | cut -f 1)
cat >"$tree/DEBIAN/control" <<CONTROL
Package: ipascan
Version: $version
Architecture: $architecture
Maintainer: ${MAINTAINER:-The ipascan authors <ipascan@localhost>}
Installed-Size: $size
Depends: ${libraries#shlibs:Depends=}, $capstone
Recommends: ca-certificates
Suggests: chromium
Section: devel
Priority: optional
Description: security audit of built iOS apps
 Audits an IPA, app bundle or Xcode archive against OWASP's MASVS, without
 running it and without a Mac. Includes a team server.
CONTROL

mkdir -p "$2"
package="$2/ipascan_${version}_$architecture.deb"
dpkg-deb --root-owner-group --build "$tree" "$package" >&2
echo "$package"
