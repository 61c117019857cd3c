#!/bin/bash
# SPDX-License-Identifier: MIT
# The soak under ASan and UBSan. At length, valgrind's memcheck too, over the
# soak, the suites, the examples and the command.
set -euo pipefail
# shellcheck source=tests/torture/soak/run.sh
. "$(dirname "$0")/soak/run.sh"

need_packages "${BUILD_PACKAGES[@]}" check clang
build_sanitizers
make_in sanitizers "$SOAK"
if [[ $length == quick ]]; then
	soak sanitizers -i -t 2
	exit
fi
soak sanitizers -i -t 120

need_packages valgrind
build_native
make_in native "$SOAK" check TESTS=
under=("$root/build/native/libtool" execute valgrind -q --error-exitcode=99
	--leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite
	--smc-check=all-non-file --fair-sched=yes
	--suppressions="$root/${SOAK%/*}/valgrind.supp")

# memcheck PROGRAM [ARGUMENT...]
memcheck() {
	say "valgrind $*"
	quietly run native "$@"
}

memcheck examples/minimal
memcheck examples/embed
memcheck examples/gc/gc
memcheck tools/benchctr events
memcheck tools/benchctr run --threads 2 --profile edges --profile-output profile.json \
	--output dump.json "$root/build/native/examples/bpf/queens.bpf.o"
memcheck tools/benchctr stat --output stat.json -- "$root/build/native/examples/minimal"
memcheck tools/benchctr report dump.json
memcheck tools/benchctr report --format html dump.json profile.json
memcheck tools/benchctr diff dump.json dump.json

# With its default of 2 MB, valgrind takes the switch from a small thread stack
# to a run's stack for a frame, and then the saved registers for undefined.
# The command, above, has a frame that is larger than this.
under+=(--max-stackframe=131072)
soak native -i -t 60
# The other suites are left out for time. scripts/check runs them under ASan.
for suite in core/counter family/{family,labels,type_profile} snapshot/snapshot \
	format/write stub/api flow/api \
	jit/{calls,objects,profile_api,refusals,write}; do
	memcheck "tests/$suite"
done
