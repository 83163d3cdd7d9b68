# shellcheck shell=bash disable=SC2154
# A reader on either library follows a writer on the other.
stock_compile "$stock" -o swmr "$root/tests/twin/swmr.c"
./swmr >expected
./swmr "$build/bin/tutti" "" | diff -u expected -
./swmr "" "$build/bin/tutti" | diff -u expected -
