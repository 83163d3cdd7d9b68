# shellcheck shell=bash disable=SC2154
# A copy of each corpus file that Tutti, stock and Tutti change equals one that stock alone changes.
[[ $version == 2 ]] || return 0
# shellcheck source=tests/corpus/steps.sh
source "$root/tests/corpus/steps.sh"
make_programs describe history
gather_files

# Stock alone cannot take these through the history, so there is nothing to compare with.
crashes=(b2nd-no-chunkshape.h5 utf8-fixed-length.hdf5 var-length-strings-reused.hdf5 tfcontents1.h5)
refuses=(globalheaps_test.hdf5 superblock-extension.hdf5 test_attribute_with_creation_order.hdf5
    h5diff_types.h5 tfilters.h5 tall.h5)
fills_up=(tiny.indexes.h5 tiny_offsets.groups.h5)
loses_references=(narrow_latest.references.h5)
mapfile -t names < <(files_except "${crashes[@]}" "${refuses[@]}" "${fills_up[@]}" \
    "${loses_references[@]}")
((${#names[@]} > 300))

cp -r files alone
cp -r files mixed
change() {
    "${@:2}" ../history $(($1 + 1)) 12 "${names[@]}"
}
take_turns change "${names[@]}"
