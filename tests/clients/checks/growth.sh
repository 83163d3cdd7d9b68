# shellcheck shell=bash disable=SC2154
# A file that is opened, rewritten and closed again and again stops growing, and stock can use the
# free space that Tutti lists in it.
[[ $version == 2 ]] || return 0
# shellcheck source=tests/corpus/steps.sh
source "$root/tests/corpus/steps.sh"
make_programs workload

for name in {latest,persistent,paged,paged_persistent}.h5; do
    for job in compressed:30 replace:30 attributes:6 attributes:100; do
        "${tutti[@]}" ./workload "${job%:*}" "$name" "${job#*:}" 0 30
        early=$(stat -c %s "$name")
        "${tutti[@]}" ./workload "${job%:*}" "$name" "${job#*:}" 30 120
        late=$(stat -c %s "$name")
        echo "$name $job: $early bytes, then $late"
        ((late <= 2 * early))
    done
done

for name in {persistent,paged_persistent}.h5; do
    "${tutti[@]}" ./workload replace "$name" 100 0 2
    before=$(stat -c %s "$name")
    "$stock/bin/python" -c "import h5py; f = h5py.File('$name', 'r+'); f['copy'] = f['d'][:90]"
    (($(stat -c %s "$name") < before + 50000))
    "$stock/bin/h5dump" -yd copy "$name" >expected
    "${tutti[@]}" ./workload replace "$name" 100 2 2
    "$stock/bin/h5dump" -yd copy "$name" | cmp - expected
done
