#!/usr/bin/env bash
# abi_check.sh STOCK_PREFIX BUILD_DIR: compares our headers with stock's, if that is 2.x as they are,
# and our libraries' exports with the census in ../shared. MPI_PACKAGE names MPI's pkg-config package.
set -euo pipefail
export LC_ALL=C

(($# == 2)) || { echo "Usage: $0 STOCK_PREFIX BUILD_DIR" >&2; exit 2; }
stock=$1/include
libraries=$2/lib
root=$(cd "$(dirname "$0")/../.." && pwd)
census=${TUTTI_TEST_SHARED:-$root/../shared}/api-census.tsv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mpi_flags=$(pkg-config --cflags --libs "${MPI_PACKAGE:-ompi-c}")
read -ra mpi <<<"$mpi_flags"
status=0

# same WHAT EXPECTED ACTUAL
same() {
    if [[ -s $2 ]] && diff "$2" "$3"; then
        echo "$1: all $(wc -l <"$2") agree"
    else
        echo "$1: FAILED (< expected, > ours)"
        status=1
    fi
}

if grep -Eq 'define H5_VERS_MAJOR +2' "$stock/H5public.h"; then
    python3 "$root/tests/clients/abi_facts.py" "$stock" "$stock" "${mpi[@]}" >"$work/stock"
    python3 "$root/tests/clients/abi_facts.py" "$stock" "$root/include" "${mpi[@]}" >"$work/ours"
    same "Facts in the headers" "$work/stock" "$work/ours"
fi

# Programs include these by name, in any of three languages.
headers=("$stock"/H5*{public,develop}.h "$stock"/H5{FD,VL,PLextern,pubconf,version}*.h)
for header in "${headers[@]##*/}"; do
    [[ -f $root/include/$header ]] || { echo "Missing header: $header"; status=1; }
done
for language in "cc -x c -std=c99" "cc -x c -std=c11" "c++ -x c++ -std=c++11"; do
    read -ra compile <<<"$language"
    echo '#include <hdf5_hl.h>' | "${compile[@]}" -fsyntax-only -pedantic -Wall -Wextra -Werror \
        -I"$root/include" "${mpi[@]}" - || status=1
done

if [[ ! -f $census ]]; then
    echo "Exports: skipped, as there is no $census"
    exit "$status"
fi
# Beyond the census: two calls that stock's Fortran binding imports, and two flags that our
# high-level library reads under either ABI.
private='tutti_|H5IM_find_palette|H5LT_set_attribute_numerical'
extra=([310]="$private|H5_lib(init|term)_g" [320]="$private")
for abi in 310:4 320:5; do
    for library in libhdf5 libhdf5_hl; do
        awk -F '\t' -v library="$library" -v column="${abi#*:}" \
            '$3 == library && $column == "yes" { print $1, $2 }' "$census" | sort >"$work/census"
        nm -D --defined-only "$libraries/$library.so.${abi%:*}" |
            awk -v extra="^(${extra[${abi%:*}]})" '$3 !~ extra { print $3, ($2 ~ /[TW]/ ? "func" : "data") }' |
            sort >"$work/exports"
        same "Exports of $library.so.${abi%:*}" "$work/census" "$work/exports"
    done
done
exit "$status"
