# shellcheck shell=bash disable=SC2154
# Every filter of hdf5plugin works, whether it is found on the plugin path or registered.
program=("$stock/bin/python" "$root/tests/clients/checks/plugins.py")
"${program[@]}" options >options.json
REGISTER=1 "${program[@]}" write stock.h5
REGISTER=1 "${program[@]}" read stock.h5 >expected.txt
[[ $(wc -l <expected.txt) == 12 ]]
for way in "HDF5_PLUGIN_PATH=$(stock_plugins "$stock")" REGISTER=1; do
    env "$way" "$build/bin/tutti" run "${program[@]}" read stock.h5 | diff -au expected.txt -
    # Some plugins of hdf5plugin 5 cannot write, on stock either, until that package has set them up.
    [[ $way == REGISTER=1 ]] || env "$way" "${program[@]}" write probe.h5 2>/dev/null || continue
    env "$way" "$build/bin/tutti" run "${program[@]}" write tutti.h5
    REGISTER=1 "${program[@]}" read tutti.h5 | diff -au expected.txt -
done
