# shellcheck shell=bash
# Builds examples/parallel_write.c on an installed Tutti, runs it, and has stock read the file.
# `example` is its source, `outside` the folder of that name, and MPIRUN starts the jobs.
# shellcheck disable=SC2154
set -E
trap 'echo "FAILED at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
unset LD_LIBRARY_PATH CFLAGS CMAKE_BUILD_TYPE "${!HDF5_@}"

quietly() {
    "$@" >log 2>&1 || { cat log && return 1; }
}

# fails_with TEXT COMMAND...
fails_with() {
    if "${@:2}" >log 2>&1; then
        return 1
    fi
    grep -qF -- "$1" log || { cat log && return 1; }
}

# main_job COMMAND...
main_job() {
    local launch
    read -ra launch <<<"$MPIRUN"
    rm -f field.h5
    timeout -k 5 60 "${launch[@]}" -n 2 "$@" </dev/null >output
    diff - output <<<"2 ranks wrote field.h5 and read it back with 0 wrong values"
    /usr/bin/h5dump --properties --dataset=field --noindex --output=values field.h5 >header
    grep -q "COMPRESSION DEFLATE" header
    grep -oE '[0-9]+' values | cmp - <(seq 0 99999)
}

# check_program ROOT PROGRAM: one named *static* loads no HDF5, and any other only that of ROOT.
check_program() {
    local loaded wanted=
    [[ $2 == *static* ]] || wanted=$(realpath "$1/lib")
    loaded=$(ldd "$2" | sed -n 's|.*libhdf5.* => \(.*\)/libhdf5.*|\1|p' |
        xargs -r -d '\n' realpath | sort -u)
    [[ $loaded == "$wanted" ]]
    main_job "$2"
}

with_h5pcc() {
    "$1/bin/h5pcc" -c "$example" "$outside/neighbour.c"
    "$1/bin/h5pcc" parallel_write.o neighbour.o -o program
    check_program "$1" ./program
    "$1/bin/h5cc" -noshlib parallel_write.o neighbour.o -o static
    check_program "$1" ./static
}

# The shell must read pkg-config's answer as make would have it do, for a path with a space.
with_pkg_config() {
    local -x PKG_CONFIG_PATH=$1/lib/pkgconfig
    local compile=(cc "$example" "$outside/neighbour.c") flags
    pkg-config --atleast-version=1.14 hdf5
    eval "flags=($(pkg-config --cflags --libs hdf5_hl))"
    "${compile[@]}" -o program "${flags[@]}"
    check_program "$1" ./program
    eval "flags=($(pkg-config --static --cflags --libs hdf5_hl |
        sed -E 's/-l(hdf5[_a-z]*)/-l:lib\1.a/g'))"
    "${compile[@]}" -o static "${flags[@]}"
    check_program "$1" ./static
}

# build_outside WAY CMAKE_ARGUMENT...
build_outside() {
    rm -rf outside-build
    quietly cmake -S "$outside" -B outside-build -DSOURCE="$example" -DWAY="$1" "${@:2}"
    quietly cmake --build outside-build --parallel "${JOBS:-2}"
}

# with_cmake ROOT WAY CMAKE_ARGUMENT...
with_cmake() {
    local program
    HDF5_ROOT=$1 build_outside "${@:2}"
    for program in outside-build/by_*; do
        if [[ $* == *STATIC_LIBRARIES=ON* ]]; then
            mv "$program" "${program}_static"
            program+=_static
        fi
        check_program "$1" "$program"
    done
}

# with_tutti_run ROOT COMMAND: on a program that cannot find Tutti by itself.
with_tutti_run() {
    "$1/bin/h5pcc" -norpath "$example" -o lost
    fails_with libhdf5.so.320 ./lost
    main_job "$2" run ./lost
}

# with_tools COMMAND: on the file that the last job left.
with_tools() {
    rm -f repacked.h5
    quietly "$1" repack -f GZIP=1 field.h5 repacked.h5
    /usr/bin/h5diff field.h5 repacked.h5
    quietly "$1" check repacked.h5
    [[ $("$1" ls repacked.h5) == *field* ]]
}

# every_way ROOT COMMAND
every_way() {
    with_h5pcc "$1"
    with_pkg_config "$1"
    with_cmake "$1" module
    with_cmake "$1" config
    with_tutti_run "$1" "$2"
    with_tools "$2"
}
