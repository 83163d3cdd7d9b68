# shellcheck shell=bash disable=SC2154
# What the client checks on the file format share. `stock`, `build` and `root` are clients/run's.

HDF5_PLUGIN_PATH=$(stock_plugins "$stock")
export HDF5_PLUGIN_PATH
tutti=("$build/bin/tutti" run)

# make_programs NAME...
make_programs() {
    local name
    for name; do
        stock_compile "$stock" -O0 -o "$name" "$root/tests/corpus/$name"*.c \
            "$root/tests/corpus/settings.c"
    done
}

# gather_files: copies the corpus into `files`, and has stock write the samples there.
gather_files() {
    make_programs samples
    cp -r "$TUTTI_TEST_SHARED/corpus" files
    (cd files && ../samples)
}

# files_except NAME...: the HDF5 files under `files`, relative to it.
files_except() {
    (cd files && find . -type f) | grep -vE '(\.dat|\.bin|\.md|LICENSE)$' |
        grep -vFf <(printf '/%s\n' "$@") | sort
}

# take_turns STEP FILE...: runs `STEP ROUND [RUNNER...]` three times in the folder `alone` on stock,
# and in `mixed` on Tutti, stock and Tutti. The steps and the files must come out the same.
take_turns() {
    (cd alone && "$1" 0 && "$1" 1 && "$1" 2) >alone.log
    (cd mixed && "$1" 0 "${tutti[@]}" && "$1" 1 && "$1" 2 "${tutti[@]}") >mixed.log
    diff -au -F '^==' alone.log mixed.log
    (cd alone && ../describe logical "${@:2}") >alone.txt
    (cd mixed && ../describe logical "${@:2}") >mixed.txt
    (($(grep -c '^object' alone.txt) >= $# - 1))
    diff -au -F '^==' alone.txt mixed.txt
}
