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
if [[ -n ${KEEP_FILES:-} ]]; then
    echo "Files are kept in $work"
else
    trap 'rm -rf "$work"' EXIT
fi

# Runs a stock program with the plugins for the filters that Tutti has built in.
stock() {
    HDF5_PLUGIN_PATH=$STOCK_PLUGIN_PATH "$@"
}
