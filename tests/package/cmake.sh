#!/bin/bash
# SPDX-License-Identifier: MIT
# cmake.sh PREFIX: each target and version rule of the CMake package. PREFIX is
# not the one that was configured, so the package must find its own place.
set -Eeuo pipefail
trap 'echo "cmake.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset LD_LIBRARY_PATH
quietly cmake -Werror=dev "$root/tests/package/cmake" -DPREFIX="$1" -DEXAMPLES="$root/examples" \
	-DVERSION="$(pkg-config --modversion "$1/lib/pkgconfig/benchctr.pc")"
quietly cmake --build .
grep -q "$1/include" CMakeFiles/disabled.dir/flags.make

export BENCHCTR_FORMAT=graal
for name in benchctr{,_static}; do
	[[ $("./$name" 2>&1) == *';gc;copied_words;499500'* ]]
done
for name in jit{,_static}; do
	[[ $("./$name" 2>&1) == *';embed;squares;4'* ]]
done
[[ -z $(./disabled 2>&1) ]]
[[ $(ldd benchctr) == *"$1/lib/libbenchctr.so"* ]]
[[ $(readelf -d benchctr_static disabled) != *libbenchctr* ]]
