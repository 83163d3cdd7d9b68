# shellcheck shell=bash disable=SC2154
# netCDF's tools give stock's results, and a parallel program writes a file that stock reads.
run=("$build/bin/tutti" run)

# dump FILE [LAUNCHER...]: all but the superblock version, which Tutti may raise.
dump() {
    "${@:2}" "$stock/bin/ncdump" -s -n file "$1" | grep -v _SuperblockVersion
}

for file in "$TUTTI_TEST_SHARED"/corpus/*/*.nc; do
    dump "$file" >expected.txt
    dump "$file" "${run[@]}" | diff -au expected.txt -
    for options in "-k nc4" "-k nc4 -d 4 -s"; do
        read -ra copy <<<"$stock/bin/nccopy $options"
        "${copy[@]}" "$file" stock.nc
        "${run[@]}" "${copy[@]}" "$file" tutti.nc
        dump stock.nc >expected.txt
        dump tutti.nc | diff -au expected.txt -
    done
done

stock_compile "$stock" -o program "$root/tests/clients/checks/netcdf.c" -lnetcdf
on_tutti 4 ./program write parallel.nc
on_stock 1 ./program read parallel.nc
on_tutti 2 ./program read parallel.nc
