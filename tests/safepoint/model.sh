#!/bin/bash
# SPDX-License-Identifier: MIT
# Usage: model.sh [FILE]
# Spin finds no fault in a model, by default the stop protocol's, and finds one if
# any step is removed.
set -euo pipefail

model=$(realpath "${1:-$(dirname "$0")/stop.pml}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect ERRORS OPTIMISATION [SPIN-ARGUMENT]
expect() {
	spin -a "${@:3}" "$model" >/dev/null
	gcc -w "$2" -DSAFETY -o pan pan.c
	./pan -m5000000 >report || true
	echo "${3:-whole}: $(grep -m1 -oE '^pan:1: [a-z ]*|[0-9.e+]+ states, stored' report)"
	if ! grep -q "errors: $1\$" report || grep -q 'depth too small' report; then
		cat report
		exit 1
	fi
}

expect 0 -O1
grep -oE 'NO_[A-Z_]+' "$model" | sort -u | while read -r step; do
	expect 1 -O0 "-D$step"
done
