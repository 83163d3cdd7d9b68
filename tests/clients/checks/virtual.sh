# shellcheck shell=bash disable=SC2154
# Each library reads the virtual datasets that the other wrote.
program=("$stock/bin/python" "$root/tests/clients/checks/virtual.py")
"$build/bin/tutti" run "${program[@]}" write
"${program[@]}" read
"${program[@]}" write
"$build/bin/tutti" run "${program[@]}" read
