# shellcheck shell=bash disable=SC2154
# Programs on stock's C++ and Fortran bindings print the same on Tutti, and stock reads their files.
checks=$root/tests/clients/checks
flags=(-I"$stock/include" -L"$stock/lib" "-Wl,--disable-new-dtags,-rpath,$stock/lib")

stock_compile_fortran "$stock" -o fortran "$checks/bindings.f90" -lhdf5_hl_fortran
c++ -DOMPI_SKIP_MPICXX -o cpp "$checks/bindings.cpp" "${flags[@]}" \
    -lhdf5_hl_cpp -lhdf5_cpp -lhdf5_hl -lhdf5 -lstdc++

for job in "1 ./cpp" "3 ./fortran"; do
    read -ra job <<<"$job"
    on_stock "${job[@]}" write >expected.txt
    [[ -s expected.txt ]]
    on_tutti "${job[@]}" read | diff -au expected.txt -
    on_tutti "${job[@]}" write | diff -au expected.txt -
    on_stock "${job[@]}" read | diff -au expected.txt -
done
