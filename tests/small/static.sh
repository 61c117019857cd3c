#!/bin/bash
# SPDX-License-Identifier: MIT
# static.sh OBJECT: runs suites of build/musl as static programs, with the
# object in place of the library.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

cd "$root/build/musl/tests"
for suite in core/{counter,signal,thread_exit} dump/{dump,environment} scope/endings; do
	musl-gcc -static "$suite.o" support/.libs/*.o "$1" \
		"$root/build/sysroot/musl/usr/lib/libcheck.a" -o static
	quietly ./static
done
