# shellcheck shell=bash disable=SC2154
# h5py raises the same class of exception on Tutti as on stock.
program=("$stock/bin/python" "$root/tests/clients/checks/exceptions.py")
mkdir stock tutti
(cd stock && "${program[@]}") >expected.txt
(cd tutti && "$build/bin/tutti" run "${program[@]}") | diff -a -U0 expected.txt -
