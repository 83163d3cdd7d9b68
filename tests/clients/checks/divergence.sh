# shellcheck shell=bash disable=SC2154
# Ranks that disagree, in programs built on this stock, which then reads what they left.
parallel=$root/tests/parallel
stock_compile "$stock" -O0 -o check "$parallel/divergence_check.c"
stock_compile "$stock" -O0 -o divergence -I"$root/examples" "$root/examples/job.c" \
    "$parallel"/{divergence_test,scene,script,plot,plot_deeds,world,world_merge}.c
DIVERGENCE_FIRST=1000 on_tutti 3 ./divergence || { cat context.txt; return 1; }
on_stock 1 ./check
