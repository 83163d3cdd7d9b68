# shellcheck shell=bash disable=SC2154
# Random histories and deep trees, in every kind of file, with Tutti and stock taking turns.
# HISTORY_SEEDS=N runs more seeds. FORMAT_LARGE=1 makes 200,000 links and a million chunks.
# shellcheck source=tests/corpus/steps.sh
source "$root/tests/corpus/steps.sh"
make_programs describe history workload

names=({earliest,superblock1,old,v18,v110,v112,v114,latest,narrow,narrow_latest,uneven}.h5
    {user_block,shared_list,shared_tree,paged,persistent,paged_persistent}.h5)
change() {
    "${@:2}" ../history $((3 * seed + $1)) 120 "${names[@]}"
}
for ((seed = 0; seed < ${HISTORY_SEEDS:-1}; seed++)); do
    rm -rf alone mixed
    mkdir alone mixed
    take_turns change "${names[@]}"
done

# Stock makes the trees, so that Tutti meets each kind of them.
rework() {
    local name
    for name in "${names[@]}"; do
        "${@:2}" ../workload "$workload" "$name" "$size" $(($1 + 1)) 1 || return
    done
}
names=(earliest.h5 latest.h5)
for job in links:3000:200000 chunks:5000:1000000; do
    IFS=: read -r workload size large <<<"$job"
    [[ -z ${FORMAT_LARGE:-} ]] || size=$large
    for name in "${names[@]}"; do
        (cd alone && ../workload "$workload" "$name" "$size" 0 1 && cp "$name" ../mixed)
    done
    take_turns rework "${names[@]}"
done
