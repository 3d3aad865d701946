#!/bin/sh
# Writes the DWARF files of two small dSYMs, in versions 4 and 5, as seeds for the fuzzer.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cat >main.c <<'SOURCE'
int send(int);
static inline int twice(int value) { return value > 3 ? send(value) : send(send(value)); }
int main(int count, char **words) {
    for (int index = 0; index < count; index++) twice(index);
    return twice(count);
}
SOURCE
for version in 4 5; do
    clang -target arm64-apple-ios18.0 -Wno-incompatible-sysroot -O2 -gdwarf-$version -ffile-prefix-map="$work=/Shop" -c main.c
    ld64.lld-19 -arch arm64 -platform_version ios 18.0 26.0 -undefined dynamic_lookup main.o -o Shop
    dsymutil-19 --flat Shop -o "$here/version-$version.dwarf"
done
