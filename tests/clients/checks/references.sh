# shellcheck shell=bash disable=SC2154
# Each library reads the references that the other wrote.
stock_compile "$stock" -I"$root/tests/twin" -o program "$root/tests/clients/twin/references.c"
./program >/dev/null
./program read >expected.txt
"$build/bin/tutti" run ./program read | diff -au expected.txt -
"$build/bin/tutti" run ./program >/dev/null
./program read | diff -au expected.txt -
