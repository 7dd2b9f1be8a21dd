#!/usr/bin/env bash
# run.sh TARGET SEEDS: a short run from the seeds, or with MINIOBJC_FUZZ_MINUTES set, a long one
# that keeps its corpus for next time. An input that fails is saved beside TARGET.
set -euo pipefail
target=$1 seeds=$2 minutes=${MINIOBJC_FUZZ_MINUTES-}
options=(-max_len=1024 -timeout=60 "-artifact_prefix=$target-")
options+=(-error_exitcode=1) # Its own is 77, which Meson takes for a skipped test.
options+=(-verbosity=0 -print_funcs=0 -print_final_stats=1)

if [[ -n $minutes ]]; then
    corpus=$target.corpus
    options+=("-max_total_time=$((minutes * 60))" -rss_limit_mb=8192) # Selectors are never freed.
else
    corpus=$target.scratch
    rm -rf -- "$corpus"
    options+=(-seed=1 -runs=3000 -use_cmp=0) # Compared addresses would differ from run to run.
fi
mkdir -p -- "$corpus"
time "$target" "${options[@]}" "$corpus" "$seeds"
