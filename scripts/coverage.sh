#!/bin/bash
# SPDX-License-Identifier: MIT
# Line coverage. Only the libraries are built again, with counters, and the
# suites of build/native run against those. The details go to build/coverage/*.txt.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

MINIMUM=90
folder=$root/build/coverage

configure_in coverage --disable-static CFLAGS='-O0 --coverage -fprofile-update=atomic'
quietly make -C "$folder" -j"$jobs" libbenchctr.la libbenchctr-jit.la
find "$folder" -name '*.gcda' -delete

quietly make -C "$root/build/native" -j"$jobs" check TESTS=
export BENCHCTR_TEST_INSTRUMENTED=1
# The slowest suites are left out: they test sizes, or link no shared library.
# shellcheck disable=SC2016
LD_LIBRARY_PATH=$folder/.libs quietly make -C "$root/build/native" -j"$jobs" \
	check 'TESTS=$(filter-out %/large %/store/memory %/sweep,$(SUITES))'

gcovr --root "$root" --json "$folder/lines.json" "$folder"/{lib,arch}
for part in lib arch/x86_64; do
	printf '%s: ' "$part"
	gcovr --root "$root" --add-tracefile "$folder/lines.json" --filter "$root/$part/" \
		--txt "$folder/${part##*/}.txt" --print-summary --fail-under-line $MINIMUM |
		sed -n 1p || die "the tests reach under $MINIMUM% of the lines in $part/"
done
