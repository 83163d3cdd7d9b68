# shellcheck shell=bash disable=SC2154
# Conversions between all numeric types give stock's bits, wherever those are a right answer.
stock_compile "$stock" -o program "$root/tests/clients/checks/conversions.c"
./program record >outcomes
"$build/bin/tutti" run ./program compare <outcomes
