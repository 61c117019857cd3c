#!/bin/bash
# SPDX-License-Identifier: MIT
# ThreadSanitizer: as a host would use it, against the library as it is installed
# and with no suppression, and then with the library built for it too.
set -euo pipefail
# shellcheck source=tests/torture/soak/run.sh
. "$(dirname "$0")/soak/run.sh"

flags=(-O1 -g -fsanitize=thread)
seconds=2
suites=(safepoint/stop family/type_profile scope/scope)
# The other suites with threads cannot run under it. They count in the last round
# of destructors, spin until a signal comes, count page faults, start thousands
# of threads, or replace calls that it needs itself. And tests/core/fork signals
# the child of a threaded process, in which it runs no handler.
# jit/lifetime is left out for time: it loads 200,000 programs.
if [[ $length == long ]]; then
	seconds=120
	suites+=(core/{counter,names,sparse,urcu} dump/{dump,output} snapshot/snapshot
		family/{family,labels} symbols/perf_map
		jit/{abandoned,endless,profile_api})
fi
# A forked child may start threads, and cannot join those of its parent.
export TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0:die_after_fork=0:report_thread_leaks=0

need_packages "${BUILD_PACKAGES[@]}" check clang libclang-rt-dev
build_native
libraries=$root/build/native/.libs
mkdir -p "$root/build/tsan_host/${SOAK%/*}"
clang "${flags[@]}" -D_GNU_SOURCE -I"$root" -I"$root/include" "$root/${SOAK%/*}"/*.c \
	-L"$libraries" -Wl,-rpath,"$libraries" -lbenchctr-jit -lbenchctr \
	-o "$root/build/tsan_host/$SOAK"
soak tsan_host -i -t "$seconds"

TSAN_OPTIONS+=:suppressions=$root/${SOAK%/*}/tsan.supp
configure_in tsan --enable-tests --disable-{shared,scanner,bench} CC=clang CFLAGS="${flags[*]}"
make_in tsan "$SOAK" "${suites[@]/#/tests/}"
soak tsan -i -t "$seconds"
for suite in "${suites[@]}"; do
	quietly run tsan "tests/$suite"
done
say "No race in: ${suites[*]}"
