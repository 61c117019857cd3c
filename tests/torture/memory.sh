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
	--smc-check=all-non-file --fair-sched=yes)
soak native -i -t 60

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
# Not jit/calls: on its small thread stack, valgrind finds saved registers
# undefined, probably as it takes the switch to a run's stack for a frame.
# Nor labels, whose forked child finds the blocks of other threads lost.
for suite in counter family snapshot type_profile write stub/api flow/api \
	jit/{objects,profile_api,refusals,write}; do
	memcheck "tests/$suite"
done
