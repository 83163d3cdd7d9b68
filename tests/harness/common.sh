# shellcheck shell=bash
# Source this to move into a fresh folder that is removed at exit. Paths must be absolute from
# here on.
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=scripts/local-mpi.sh
source "$root/scripts/local-mpi.sh"

unset HDF5_PLUGIN_PATH HDF5_PLUGIN_PRELOAD
if [[ -d $root/../shared ]]; then
    TUTTI_TEST_SHARED=$(readlink -f "$root/../shared")
    export TUTTI_TEST_SHARED
fi

work=$(mktemp -d "${TMPDIR:-/tmp}/tutti-test.XXXXXX")
cd "$work"
[[ -z ${KEEP_FILES:-} ]] || echo "Files are kept in $work"

# check_files CHECKER: `tutti check` must find every *.h5 here sound, as far as it can be verified
# alone, closed, and with the built-in filters.
check_files() {
    local files report status=0
    local excused='is not registered|driver should be used|no HDF5 signature|open for write'
    mapfile -d '' files < <(find . -name '*.h5' -type f -print0)
    ((${#files[@]} > 0)) || return 0
    report=$("$1" --quiet "${files[@]}") || status=$?
    if ((status == 2)) && [[ -n $report ]]; then
        grep '^  unverified' <<<"$report" | grep -vE "$excused" || return 0
    fi
    ((status == 0)) || printf 'tutti check gives status %d:\n%s\n' "$status" "$report" | head -n 50
    ((status == 0))
}

finish() {
    local status=$?
    if ((status == 0)) && [[ -n ${TUTTI_TEST_CHECK:-} ]]; then
        (cd "$work" && check_files "$TUTTI_TEST_CHECK") || status=1
    fi
    [[ -n ${KEEP_FILES:-} ]] || rm -rf "$work"
    exit "$status"
}
trap finish EXIT

# Runs a stock program with the plugins for the filters that Tutti has built in.
stock() {
    HDF5_PLUGIN_PATH=$STOCK_PLUGIN_PATH "$@"
}
