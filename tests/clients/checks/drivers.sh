# shellcheck shell=bash disable=SC2154
# Each library reads and changes what the other wrote through each built-in driver.
stock_compile "$stock" -o drivers "$root/tests/twin/drivers.c"

# steps FOLDER LIBRARY:STEP...: prints what the steps print.
steps() (
    mkdir "$1" && cd "$1" || exit
    for step in "${@:2}"; do
        if [[ $step == tutti:* ]]; then
            "$build/bin/tutti" run ../drivers "${step#*:}"
        else
            ../drivers "${step#*:}"
        fi
    done
)

steps a stock:write stock:read stock:change stock:read >expected
steps b tutti:write stock:read stock:change tutti:read >actual
diff -u expected actual
steps c tutti:write tutti:read tutti:change stock:read >actual
diff -u expected actual

# The split and multi files stay as they were.
steps d stock:write tutti:read tutti:change stock:read >actual
diff -u <(sed '/^split$/,/^nested/{/^  c:/d}' expected) actual

steps e stock:write-apart stock:read-apart >expected
steps f stock:write-apart tutti:read-apart >actual
diff -u expected actual
