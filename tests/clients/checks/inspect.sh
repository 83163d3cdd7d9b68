# shellcheck shell=bash disable=SC2154
# tutti check accepts what this stock writes under each bound and setting, what Tutti writes for the
# same calls, and what the two make of those files in turn. Stock reads what it calls sound.
# shellcheck source=tests/corpus/steps.sh
source "$root/tests/corpus/steps.sh"
tools=("$build/libexec/tutti-check" "$build/libexec/tutti-ls")
make_programs samples history
mkdir by_stock by_tutti
(cd by_stock && ../samples)
(cd by_tutti && "${tutti[@]}" ../samples)
check_files "${tools[0]}"

cp -r by_stock changed
cd changed || exit
rm tiny*.h5 narrow_latest.references.h5
"${tutti[@]}" ../history 1 12 ./*.h5 >log
check_files "${tools[0]}"
../history 2 12 ./*.h5 >log
check_files "${tools[0]}"
"${tutti[@]}" ../history 3 12 ./*.h5 >log
check_files "${tools[0]}"

cd ../by_stock || exit
stock_compile "$stock" -O0 -DH5_USE_110_API -o flips "$root/tests/inspect/flips.c"
./flips "${tools[@]}" earliest.*.h5 latest.*.h5
