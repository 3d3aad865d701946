#!/bin/sh
# Usage: IPASCAN=BUILT-EXECUTABLE run.sh FOLDER [APP]
#
# Installs the archive and the wheel in FOLDER as a user would, and requires of each the built executable's report.
# On Linux, as root, that happens in a bare Debian 12 and a bare Debian 13 whose only network is loopback. debootstrap
# makes them once, in ROOTS and from MIRROR if those are set. On macOS it happens on the machine itself.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
roots=${ROOTS:-$here/../../.build/roots}
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cp "$1"/ipascan-*.tar.gz "$1"/ipascan-*.whl "$here/try.sh" "$work"
cp "${2:-$here/../../Samples/WeakShop.ipa}" "$work/App.ipa"
openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 \
    -keyout "$work/key.pem" -out "$work/cert.pem" 2>/dev/null
chmod 644 "$work/key.pem" "$work/App.ipa"

# A folder for one run, which an unprivileged user may write.
prepare() {
    mkdir -m 777 "$work/$1"
    cp "$work/cert.pem" "$work/key.pem" "$work/$1"
}

compare() {
    for file in report.json report.html code.txt; do cmp "$work/built/$file" "$work/$1/$file"; done
    echo "$1: scans, serves and uploads, with the built executable's report"
}

# A bare system in NAME, and a copy of it with pipx in NAME-pipx.
make_roots() {
    [ ! -e "$roots/$1.ready" ] || return 0
    rm -rf "${roots:?}/$1" "$roots/$1-pipx"
    mkdir -p "$roots"
    debootstrap --variant=minbase "$1" "$roots/$1" ${MIRROR:+"$MIRROR"} >"$roots/$1.log"
    cp -a "$roots/$1" "$roots/$1-pipx"
    DEBIAN_FRONTEND=noninteractive chroot "$roots/$1-pipx" \
        apt-get install --yes --no-install-recommends pipx >>"$roots/$1.log" 2>&1
    touch "$roots/$1.ready"
}

# Usage: inside ROOT SCRIPT. Runs as nobody, with the work folder as /mnt.
inside() {
    unshare --mount --net --pid --fork --kill-child sh -eu -s "$roots/$1" "$work" "$2" <<'NAMESPACE'
ip link set lo up
mount -t proc proc "$1/proc"
mount --bind "$2" "$1/mnt"
chroot --userspec=65534:65534 "$1" env -i PATH=/usr/bin:/bin sh -euc "$3" </dev/null
NAMESPACE
}

check_debian() {
    make_roots "$1"
    prepare "$1-archive"
    inside "$1" "cd /mnt/$1-archive
        tar -xzf /mnt/ipascan-*.tar.gz
        /mnt/try.sh \$PWD/ipascan-*/bin/ipascan /mnt/App.ipa ."
    compare "$1-archive"

    # Python brings libraries that would hide one which the wheel lacks. So what pipx installs runs in the bare system.
    prepare "$1-wheel"
    inside "$1-pipx" "HOME=/mnt/$1-wheel PIP_NO_INDEX=1 PIP_FIND_LINKS=/usr/share/python-wheels \
        pipx install /mnt/ipascan-*.whl >/mnt/$1-wheel/pipx.log 2>&1 || { cat /mnt/$1-wheel/pipx.log; exit 1; }"
    inside "$1" "/mnt/try.sh /mnt/$1-wheel/.local/bin/ipascan /mnt/App.ipa /mnt/$1-wheel"
    compare "$1-wheel"
}

check_macos() {
    prepare archive
    tar -C "$work/archive" -xzf "$work"/ipascan-*.tar.gz
    # Homebrew's libraries are on this machine, and would hide one that the package lacks.
    if otool -L "$work"/archive/ipascan-*/bin/* "$work"/archive/ipascan-*/lib/ipascan/* | grep -F "$(brew --prefix)/"; then
        exit 1
    fi
    "$work/try.sh" "$work"/archive/ipascan-*/bin/ipascan "$work/App.ipa" "$work/archive"
    compare archive

    prepare wheel
    PIPX_HOME=$work/wheel/pipx PIPX_BIN_DIR=$work/wheel/bin PIPX_MAN_DIR=$work/wheel/man pipx install "$work"/*.whl
    "$work/try.sh" "$work/wheel/bin/ipascan" "$work/App.ipa" "$work/wheel"
    compare wheel
}

prepare built
"$work/try.sh" "$IPASCAN" "$work/App.ipa" "$work/built"
if [ "$(uname -s)" = Darwin ]; then
    check_macos
else
    check_debian bookworm
    check_debian trixie
fi
