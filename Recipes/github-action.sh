#!/bin/bash
# The steps of action.yml. Usage: github-action.sh find|install|scan
set -euo pipefail
source_folder=$(cd "$(dirname "$0")/.." && pwd)

# Names the cache, unless there is an ipascan on PATH already.
find_ipascan() {
    if command -v ipascan >/dev/null; then return; fi
    if [ "$(uname -s)" != Linux ]; then
        echo "::error::The action builds ipascan only on Linux. Put it on PATH first, or scan in a Linux job."
        exit 2
    fi
    local digest
    digest=$(cd "$source_folder" && find Package.swift Makefile Plugins Sources -type f -print0 | LC_ALL=C sort -z |
        xargs -0 sha256sum /etc/os-release | sha256sum | cut -c 1-32)
    echo "key=ipascan-$(uname -m)-$digest" >>"$GITHUB_OUTPUT"
}

install_ipascan() {
    local archive=$RUNNER_TEMP/ipascan.tar folder=$RUNNER_TEMP/ipascan-bin
    if [ ! -f "$archive" ]; then
        if ! command -v swift >/dev/null; then
            echo "::error::Building ipascan needs Swift 6. Run on ubuntu-24.04, or put swift or ipascan on PATH first."
            exit 2
        fi
        make -C "$source_folder" build
        tar -C "$source_folder/.build/release" -cf "$archive" ipascan ipascan-remote
    fi
    # A cached executable still needs its libraries, whose list the Makefile has.
    # shellcheck disable=SC2016
    make --silent -C "$source_folder" --eval 'libraries: ; $(need) $(BUILD_PACKAGES)' libraries
    mkdir -p "$folder"
    tar -C "$folder" -xf "$archive"
    echo "$folder" >>"$GITHUB_PATH"
}

scan() {
    local folder=$INPUT_OUTPUT_DIR status=0 line option variable
    local sarif=$folder/ipascan.sarif markdown=$folder/ipascan.md
    local arguments=("--output-dir=$folder" "--output=sarif=$sarif" "--output=markdown=$markdown")
    for option in fail-on min-score min-security-score baseline config profile; do
        variable=INPUT_$(echo "$option" | tr a-z- A-Z_)
        if [ -n "${!variable:-}" ]; then arguments+=("--$option=${!variable}"); fi
    done
    while IFS= read -r line; do
        if [ -n "$line" ]; then arguments+=("$line"); fi
    done <<<"${INPUT_ARGUMENTS:-}"
    arguments+=(--)
    while IFS= read -r line; do
        if [ -n "$line" ]; then arguments+=("$line"); fi
    done <<<"$INPUT_PATH"

    rm -f -- "$sarif" "$markdown"
    ipascan scan "${arguments[@]}" || status=$?
    echo "status=$status" >>"$GITHUB_OUTPUT"
    if [ -f "$sarif" ]; then printf 'sarif=%s\nsummary=%s\n' "$sarif" "$folder/summary.json" >>"$GITHUB_OUTPUT"; fi
    if [ -f "$markdown" ]; then cat -- "$markdown" >>"$GITHUB_STEP_SUMMARY"; fi
    return "$status"
}

case ${1:-} in
find) find_ipascan ;;
install) install_ipascan ;;
scan) scan ;;
*) echo "Usage: $0 find|install|scan" >&2 && exit 2 ;;
esac
