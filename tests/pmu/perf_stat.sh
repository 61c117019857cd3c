#!/bin/bash
# SPDX-License-Identifier: MIT
# task-clock agrees with perf stat on the same run of the scanner.
set -euo pipefail

work=$(mktemp -d)
# Tidying up after other processes would take time that only perf sees.
BENCHCTR_STORES=$(mktemp -d -p /dev/shm)
export BENCHCTR_STORES
trap 'rm -rf "$work" "$BENCHCTR_STORES"' EXIT

if ! perf stat -e task-clock -o "$work/perf" true 2>/dev/null; then
	echo "SKIP perf_stat.sh: perf is missing, or may not count here"
	exit 77
fi

# Long enough that loading and compiling, which only perf sees, are under 5%.
seq 2000000 >"$work/input"
LC_ALL=C BENCHCTR_EVENTS=task-clock BENCHCTR_FORMAT=graal BENCHCTR_OUTPUT=$work/dump \
	perf stat -x, -e task-clock -o "$work/perf" \
	examples/scanner/scanner -j 4 --repeat 40 -e 12 -e '9$' "$work/input" >/dev/null

ours=$(sed -n 's/^dynamic counters;events;task-clock;//p' "$work/dump")
awk -F, -v ours="$ours" '$3 ~ /^task-clock/ {
	ratio = ours / ($1 * ($2 == "msec" ? 1e6 : 1))
	print "task-clock is", ratio, "of what perf stat counted"
} END { exit !(ratio > 0.95 && ratio < 1.01) }' "$work/perf"
