# shellcheck shell=bash disable=SC2154
# `tutti repack` of the corpus: plain, then with deflate, then without chunks. Stock's h5diff finds
# each result equal to the original, and h5digest.py, which also follows references and compares
# types, the last. The h5diff is Debian's, which starts 20 times sooner. REPACK_THOROUGH=1 takes
# that of HDF5 2.x, digests every result, and adds new chunks and the file that is only slow.
clients=("$stock/bin/python" "$root/tests/clients/checks/repack.py" "$build/bin/tutti")
if [[ $version != 2 ]]; then
    "${clients[@]}" netcdf
    return
fi
"${clients[@]}" plugins reference_to_another_file

# shellcheck source=tests/corpus/steps.sh
source "$root/tests/corpus/steps.sh"
"$root/scripts/install-packages" test
make_programs describe
gather_files
unset HDF5_PLUGIN_PATH # Without its filter, a dataset's chunks must still come through.
plugins=$(stock_plugins "$stock")

# Its one dataset claims 8 EiB without chunks, which Tutti does not create.
refused=(h5repack_layouto.h5)
# h5diff fails on these even against a copy: it lacks a filter, or cannot read a time type.
no_filter=(Table2_1_lzo_nrv2e_shuffle.h5 Tables_lzo1.h5 Tables_lzo1_shuffle.h5 h5repack_layout.UD.h5
    b2nd-no-chunkshape.h5 bitshuffle_datasets.hdf5 test_compressed_chunked_datasets_earliest.hdf5
    test_compressed_chunked_datasets_latest.hdf5 tfilters.h5 tudfilter.h5)
no_time=(time-table-vlarray-1_x.h5 times-nested-be.h5)
# HDF5 2.x cannot read all of these, but can read their repacked copies.
unreadable=(globalheaps_test.hdf5 var-length-strings-reused.hdf5 tfilters.h5)
# These have gigabytes of fill values, which h5diff compares one by one and -l CONTI writes out.
huge=(tbigdims.h5 tiny_huge_1d_over_maxint.hdf5 h5diff_hyper1.h5 h5diff_hyper2.h5)
# h5diff takes seconds over its thousands of objects.
slow=(isssue-523.hdf5)

h5diff=(/usr/bin/h5diff)
if [[ -n ${REPACK_THOROUGH:-} ]]; then
    h5diff=(env HDF5_PLUGIN_PATH="$plugins" "$stock/bin/h5diff") slow=("${unreadable[@]}")
fi
in_corpus() {
    files_except "$@" | grep '^\./.*/'
}
# Stock wrote a reference in this sample that it cannot follow itself.
mapfile -t samples < <(files_except narrow_latest.references.h5 | grep -v '^\./.*/')
mapfile -t all < <(in_corpus "${refused[@]}")
mapfile -t small < <(in_corpus "${refused[@]}" "${huge[@]}")
mapfile -t diffed < <(in_corpus "${refused[@]}" "${huge[@]}" "${no_filter[@]}" "${no_time[@]}" \
    "${slow[@]}")
((${#diffed[@]} > 250 && ${#samples[@]} > 20))

# repack_all FROM TO OPTIONS NAME...: external files and sources lie beside the results too.
repack_all() {
    local name
    cp -r files "$2"
    for name in "${@:4}" "${samples[@]}"; do
        # shellcheck disable=SC2086
        "$build/bin/tutti" repack $3 "$1/$name" "$2/$name"
    done
    for name in "${diffed[@]}"; do
        (cd "files/${name%/*}" && "${h5diff[@]}" "${name##*/}" "$OLDPWD/$2/$name") ||
            { echo "h5diff: $2/$name differs"; return 1; }
    done
}

# digest FOLDER: what HDF5 2.x finds there, less the storage and the numbers of creation order.
digest() {
    local names
    mapfile -t names < <(in_corpus "${refused[@]}" "${unreadable[@]}" "${huge[@]:1}")
    (cd "$1" && HDF5_PLUGIN_PATH=$plugins "$stock/bin/python" \
        "$TUTTI_TEST_SHARED/tools/h5digest.py" "${names[@]}") | sed -E 's/ layout=.*\] / /'
    (cd "$1" && HDF5_PLUGIN_PATH=$plugins ../describe logical "${samples[@]}") |
        sed -E '/^  layout/d; /attributes order/s/=[0-9]+//g' |
        sed -E '/^link/s/ order [0-9]+//; s/ next [0-9]+//'
}

repack_all files plain "" "${all[@]}"
repack_all plain deflated "-f SHUF -f GZIP=1" "${all[@]}"
repack_all deflated unchunked "-l CONTI" "${small[@]}"
folders=(unchunked) # What any step loses is missing there.
if [[ -n ${REPACK_THOROUGH:-} ]]; then
    repack_all files rechunked "-l CHUNK=70x5" "${small[@]}"
    folders+=(plain deflated rechunked)
fi
digest files >files.txt
(($(grep -c sha256= files.txt) > 3000))
for folder in "${folders[@]}"; do
    digest "$folder" | diff -au files.txt -
done
