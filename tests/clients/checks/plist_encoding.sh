# shellcheck shell=bash disable=SC2154
# Each library decodes the property lists that the other encoded.
stock_compile "$stock" -o encoding "$root/tests/clients/twin/plist_encoding.c"
mkdir from_stock from_tutti
(cd from_stock && ../encoding >../expected && "$build/bin/tutti" run ../encoding >../actual)
diff -u expected actual
(cd from_tutti && "$build/bin/tutti" run ../encoding >/dev/null && ../encoding >../actual)
diff -u expected actual
