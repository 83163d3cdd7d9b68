# shellcheck shell=bash
# Functions for working with the conda-forge environments that ../shared/tools/stock-env makes.

# stock_plugins PREFIX: the folder of hdf5plugin's filters.
stock_plugins() {
    local folders=("$1"/lib/python3*/site-packages/hdf5plugin/plugins)
    echo "${folders[0]}"
}

# stock_compile PREFIX ARGUMENT...: builds a program on that environment's HDF5 and MPI.
stock_compile() {
    cc -std=gnu11 -D_GNU_SOURCE -O2 -ftree-vectorize -isystem "$1/include" "${@:2}" \
        -L"$1/lib" -Wl,--disable-new-dtags,-rpath,"$1/lib" -lhdf5 -lmpi -lm
}

# stock_compile_fortran PREFIX ARGUMENT...: the same for Fortran. Only a recent gfortran reads the
# modules of conda-forge's HDF5 2.x. It reads the older ones too.
stock_compile_fortran() {
    local compiler=${1%/*}/gfortran-15
    [[ -x $compiler/bin/gfortran ]] ||
        micromamba create -y -q -p "$compiler" -c conda-forge gfortran=15
    "$compiler/bin/gfortran" -I"$1/include" "${@:2}" \
        -L"$1/lib" -Wl,--disable-new-dtags,-rpath,"$1/lib" -lhdf5_fortran -lhdf5 -lmpi_mpifh
}
