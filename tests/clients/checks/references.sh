# shellcheck shell=bash disable=SC2154
# Each library reads the references that the other wrote.
stock_compile "$stock" -o program "$root/tests/clients/twin/references.c"
./program >/dev/null
./program read >expected.txt
"$build/bin/tutti" run ./program read | diff -au expected.txt -
"$build/bin/tutti" run ./program >/dev/null
./program read | diff -au expected.txt -

stock_compile "$stock" -I"$root/examples" -o parallel "$root/examples/job.c" \
    "$root/tests/parallel/references_test.c"
on_tutti 3 ./parallel
on_stock 3 ./parallel read
