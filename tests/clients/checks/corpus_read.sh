# shellcheck shell=bash disable=SC2154
# Tutti reads the corpus, and samples of what it lacks, exactly as stock does.
[[ $version == 2 ]] || return 0
# shellcheck source=tests/corpus/steps.sh
source "$root/tests/corpus/steps.sh"
make_programs describe
gather_files

# Stock refuses a small global heap in the first two, and a type with few used bits in the third.
mapfile -t names < <(files_except globalheaps_test.hdf5 var-length-strings-reused.hdf5 tfilters.h5)
((${#names[@]} > 300))
(cd files && ../describe physical "${names[@]}") >stock.txt
(cd files && "${tutti[@]}" ../describe physical "${names[@]}") >tutti.txt
diff -au -F '^==' stock.txt tutti.txt

# Stock also finds the same in the samples when Tutti writes them.
mkdir written
(cd written && "${tutti[@]}" ../samples)
mapfile -t names < <(cd written && ls)
(cd files && ../describe logical "${names[@]}") >stock.txt
(cd written && ../describe logical "${names[@]}") >tutti.txt
diff -au -F '^==' stock.txt tutti.txt
