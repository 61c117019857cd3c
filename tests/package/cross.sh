#!/bin/bash
# SPDX-License-Identifier: MIT
# cross.sh CPU: what the Check suites cannot see of a cross build. scripts/check
# runs it after them, with the emulator set up.
set -euo pipefail
trap 'echo "cross.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"
# shellcheck source=scripts/cross.sh
. "$root/scripts/cross.sh"

cpu=$1
built=$root/build/$cpu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# An emulator runs new code without a flush, so only the disassembly shows one.
flushes() {
	local code
	code=$("$cpu-linux-gnu-objdump" -d "$built/.libs/libbenchctr.so")
	for instruction; do
		grep -qP "\t$instruction\b" <<<"$code"
	done
}

# The fiber test must notice a compiler that keeps the thread pointer.
fiber_test_needs_volatile() {
	cp -r "$root/include" .
	sed -i 's/__asm__ __volatile__("mrs/__asm__("mrs/' include/benchctr/inline.h
	cross_arguments "$cpu" "$root/build/sysroot/$cpu"
	quietly "$built/libtool" --tag=CC --mode=link "$cpu-linux-gnu-gcc" -O2 -no-install \
		-D_GNU_SOURCE -Iinclude -I"$root" -I"$root/build/sysroot/$cpu/usr/include" \
		-L"$libdir" -Wl,-rpath-link,"$libdir" -o fiber \
		"$root/tests/core/fiber.c" "$built/tests/libsuite.la"
	"qemu-$cpu" fiber >fiber.log && die "the fiber test passed without volatile"
	grep -q 'Failures: [1-9]' fiber.log
}

# The loader guards the pages of marked libraries, and qemu enforces that.
runs_with_bti_and_pac() (
	cd "$built"
	export QEMU_CPU=max,pauth-impdef=on QEMU_SET_ENV=${QEMU_SET_ENV/=/=$built/marked:}
	# shellcheck disable=SC2016
	"$root/tests/package/marks.sh" bash -ec '
		qemu-aarch64 -E LD_TRACE_LOADED_OBJECTS=1 "$1" | grep -c /marked/ | grep -qx 2
		for suite; do qemu-aarch64 "$suite"; done' - tests/{jit/{shadow,calls},stub/{foreign,registers}}
)

installs_with_libc_alone() {
	mkdir -p sysroot/lib
	touch sysroot/lib/libcheck.a
	cross_arguments "$cpu" "$work/sysroot"
	mkdir build
	(cd build && "$root/configure" "${cross[@]}" --prefix="$work/prefix" CFLAGS=-O0) >configure.log 2>&1
	quietly make -C build -j"$jobs" install
	sed -n '/left out/,$p' configure.log | tee left_out
	grep -q 'the tests: Check is missing' left_out
	[[ -e prefix/lib/libbenchctr.so ]]

	"$cpu-linux-gnu-gcc" -static -O2 "$root/examples/minimal.c" -Iprefix/include \
		-Lprefix/lib -lbenchctr -o minimal
	BENCHCTR_FORMAT=graal "qemu-$cpu" minimal 2>dump
	grep -qx 'dynamic counters;gc;copied_words;499500' dump
}

case $cpu in
sparc64)
	flushes flush
	installs_with_libc_alone
	;;
aarch64)
	flushes 'dc\tcvau' 'ic\tivau' isb
	fiber_test_needs_volatile
	runs_with_bti_and_pac
	;;
esac
