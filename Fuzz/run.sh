#!/bin/sh
# Usage: Fuzz/run.sh [SECONDS] [TARGET...]
# Runs each target, by default all, under libFuzzer and AddressSanitizer. With 0 seconds it runs each seed once.
# FUZZER names a built fuzzer to use.
set -eu
cd "$(dirname "$0")/.."

seconds=600
case "${1:-}" in
    '' | *[!0-9]*) ;;
    *) seconds=$1 && shift ;;
esac

work=.build/fuzz
fuzzer=${FUZZER:-$work/release/Fuzz}
if [ -z "${FUZZER:-}" ]; then
    # The pattern compiler runs during the build, and is instrumented too. The gold linker crashes on such code.
    IPASCAN_FUZZ=1 ASAN_OPTIONS=detect_leaks=0 ${SWIFT_BUILD:-swift build} --configuration release \
        --scratch-path "$work" --product Fuzz -Xswiftc -sanitize=fuzzer,address -Xswiftc -use-ld=lld \
        -Xswiftc -enable-testing -Xcc -fsanitize=address
fi

# A trap must reach libFuzzer, which saves the input, and not Swift's own crash handler.
export SWIFT_BACKTRACE=enable=no
export LSAN_OPTIONS=suppressions=Fuzz/false-leaks.txt
status=0
targets=${*:-$("$fuzzer")}
for target in $targets; do
    folder=$work/targets/$target
    if ! IPASCAN_FUZZ_TARGET=$target "$fuzzer" seed "$folder/corpus" Samples/*.ipa >&2; then
        echo "$target: not one of the targets above, or its seeds could not be made" >&2
        exit 2
    fi
    set -- "$folder/corpus" -max_total_time="$seconds"
    [ "$seconds" -gt 0 ] || set -- "$folder"/corpus/seed-*
    if IPASCAN_FUZZ_TARGET=$target "$fuzzer" "$@" -timeout=60 -rss_limit_mb=2048 -artifact_prefix="$folder/" \
        >"$folder/log" 2>&1; then
        echo "$target: $(grep '^Done' "$folder/log" || echo "$# seeds ran")"
    else
        tail -n 60 "$folder/log" >&2
        echo "$target: failed; the input and the log are in $folder" >&2
        status=1
    fi
done
exit "$status"
