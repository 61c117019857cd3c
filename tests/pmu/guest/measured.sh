#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs the example collector on the guest's PMU. The gc model must then show
# measured instructions for each collection, of the size of its estimate.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)

"$root/scripts/guest.sh" --pmu BENCHCTR_FORMAT=json BENCHCTR_EVENTS=instructions:u \
	examples/gc/gc | grep '^{' |
	"$root/build/native/tools/benchctr" model gc --format csv - |
	awk -F, 'NR > 1 { ratio = $9 / ($8 - $3); if (!(ratio > 0.5 && ratio < 20)) wrong++ }
		END { print "measured over estimated instructions:", ratio; exit wrong || NR < 5 }'
