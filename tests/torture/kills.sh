#!/bin/bash
# SPDX-License-Identifier: MIT
# Kills 10,000 families at random instants. `make check` has the first hundred,
# so the quick form leaves it out.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

[[ ${1-} != quick ]] || exit 0
need_packages "${BUILD_PACKAGES[@]}" check
build_native
cd "$root/build/native"
quietly make -j"$jobs" tests/store/kills
BENCHCTR_TEST_LONG=1 tests/store/kills
