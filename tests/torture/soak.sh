#!/bin/bash
# SPDX-License-Identifier: MIT
# Everything at once, with exact totals, and flat memory and descriptors.
set -euo pipefail
# shellcheck source=tests/torture/soak/run.sh
. "$(dirname "$0")/soak/run.sh"

need_packages "${BUILD_PACKAGES[@]}" check
build_native
make_in native "$SOAK"
if [[ $length == quick ]]; then
	soak native -t 3
	soak native -w -t 1
else
	soak native -t 600 -n 1000001
	soak native -w -t 60
fi
