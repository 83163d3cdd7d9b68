# shellcheck shell=bash disable=SC2154
# On Tutti, the examples in Fortran and Python write what the one in C writes on stock.
example=$root/examples/parallel_write

stock_compile "$stock" -o c "$example.c"
on_stock 3 ./c >expected.txt
mv field.h5 expected.h5

same_as_c() {
    rm -f field.h5
    on_tutti 3 "$@" | diff -u expected.txt -
    "$stock/bin/h5diff" expected.h5 field.h5
    "$stock/bin/h5dump" --properties --header field.h5 >header
    grep -q "COMPRESSION DEFLATE" header
}

stock_compile_fortran "$stock" -o fortran "$example.f90"
same_as_c ./fortran
if "$stock/bin/python" -c 'import h5py; exit(not h5py.get_config().mpi)'; then
    same_as_c "$stock/bin/python" "$example.py"
fi
