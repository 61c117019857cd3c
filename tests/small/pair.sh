#!/bin/bash
# SPDX-License-Identifier: MIT
# pair.sh FOLDER: benchctr.c and benchctr.h with each compiler, processor and
# libc. It leaves libbenchctr.so.0 and musl.o there, for the suites to run on.
set -euo pipefail
trap 'echo "pair.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

rm -rf "$1"
"$root/scripts/amalgamate.py" "$1"
cd "$1"
sed 's,<benchctr/benchctr.h>,"benchctr.h",' "$root/tests/small/host.c" >host.c
strict=(-Wall -Wextra -Werror)
musl=(musl-gcc -idirafter "$root/build/sysroot/musl/usr/include")

# counts TOTAL COMMAND...
counts() {
	BENCHCTR_FORMAT=graal "${@:2}" >said 2>dump
	grep -qx "dynamic counters;host;calls;$1" dump
}

# A program, and a plugin that exports the calls of the shared library.
gcc "${strict[@]}" -O2 -fPIC -c benchctr.c
[[ -z $(nm -g --defined-only benchctr.o | awk '$3 !~ /^bctr_/') ]]
gcc host.c benchctr.o -o program
counts 111 ./program
gcc -shared -fPIC -Wl,-z,nodelete host.c benchctr.o -o plugin.so
gcc "$root/tests/small/loader.c" -o loader
counts 111 ./loader ./plugin.so
diff <(nm -D --defined-only plugin.so | awk '$3 != "main" && $3 !~ /_$/ { print $3 }' | sort) \
	<(grep -oP '\bbctr_\w+(?<!_)(?=;)' "$root/lib/benchctr.map" | sort)
gcc -shared benchctr.o -o libbenchctr.so.0 \
	-Wl,-z,nodelete,-z,now,--version-script="$root/lib/benchctr.map"

clang "${strict[@]}" -std=c11 -D_DEFAULT_SOURCE host.c benchctr.c -o program
counts 111 ./program

gcc "${strict[@]}" -std=c99 -pedantic -DBCTR_DISABLE -c benchctr.c -o disabled.o
[[ -z $(nm disabled.o) ]]
sed 's,<benchctr/benchctr.h>,"benchctr.h",' "$root/examples/minimal.c" |
	gcc "${strict[@]}" -DBCTR_DISABLE -xc - -o program

for cpu in aarch64 sparc64; do
	"$cpu-linux-gnu-gcc" "${strict[@]}" -static host.c benchctr.c -o program
	counts 111 "qemu-$cpu" program
done
# This stands for a processor that has no stubs.
aarch64-linux-gnu-gcc "${strict[@]}" -U__aarch64__ -static host.c benchctr.c -o program
counts 110 qemu-aarch64 program

"${musl[@]}" "${strict[@]}" -fPIC -c benchctr.c -o musl.o
musl-gcc -static host.c musl.o -o program
counts 111 ./program
# musl gives static TLS only to what is loaded at the start.
musl-gcc -shared musl.o -o musl.so
musl-gcc -shared -fPIC host.c "$PWD/musl.so" -o plugin.so
musl-gcc "$root/tests/small/loader.c" -o loader
counts 111 env LD_PRELOAD="$PWD/musl.so" ./loader ./plugin.so
[[ $(./loader ./plugin.so || true) == *"initial-exec TLS"* ]]

# Two variables of one name would become one, with no word from the compiler.
mkdir clash
cp -r "$root"/{arch,lib,scripts} clash
echo 'static int unused, twice[2];' | tee -a clash/lib/core/{pool,sum}.c >/dev/null
[[ $(clash/scripts/amalgamate.py clash 2>&1 || true) == *"lib/core/sum.c both define twice."* ]]
