#!/bin/bash
# SPDX-License-Identifier: MIT
# Input at and past each limit, and real programs under `ulimit -v` and `-n`.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

here=tests/torture/limits

[[ ${1-} == quick ]] || export BENCHCTR_TEST_LONG=1
need_packages "${BUILD_PACKAGES[@]}" check g++ libxbyak-dev python3 clang
build_native
cd "$root/build/native"
quietly make -j"$jobs" $here/{api,host} examples/bpf/sort.bpf.o

status=0
$here/api || status=1
python3 -B "$root/$here/inputs.py" || status=1
python3 -B "$root/$here/ulimit.py" || status=1
exit $status
