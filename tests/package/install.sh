#!/bin/bash
# SPDX-License-Identifier: MIT
# install.sh BUILD-FOLDER: installs, and builds programs with pkg-config alone.
set -euo pipefail
trap 'echo "install.sh: line $LINENO failed" >&2' ERR

source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work$(sed -n 's/^prefix=//p' "$1/benchctr.pc")
library=$prefix/lib/libbenchctr.so
strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

make -s -C "$1" install DESTDIR="$work" >"$work/log" 2>&1 || cat "$work/log"
cd "$work"
sed -i "s|^prefix=.*|prefix=$prefix|" "$prefix"/lib/pkgconfig/*.pc
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
read -ra cflags <<<"$(pkg-config --cflags benchctr)"
read -ra shared <<<"$(pkg-config --libs benchctr)"
read -ra static <<<"-static $(pkg-config --static --libs benchctr)"

# counts COMPILER-COMMAND...
counts() {
	"$@" -o program
	BENCHCTR_FORMAT=graal ./program 2>dump
	grep -qx "dynamic counters;outside;calls;111" dump
	grep -qxF "distributions;outside;phase[count];3" dump
}

for compiler in 'gcc -xc -std=c99' 'clang -xc -std=c99' \
	'g++ -xc++ -std=c++11 -Wold-style-cast' 'clang++ -xc++ -std=c++11 -Wold-style-cast'; do
	read -ra cc <<<"$compiler"
	cc+=("${strict[@]}" "${cflags[@]}")
	for header in "$prefix"/include/benchctr/*.h; do
		echo "#include <benchctr/${header##*/}>" | "${cc[@]}" -fsyntax-only -
	done
	cc+=("$source/tests/package/outside.c" -xnone)
	if "${cc[@]}" -DJUMP_PAST_A_TIMER -fsyntax-only 2>/dev/null; then
		echo "$compiler lets a goto jump past a timer" >&2 && exit 1
	fi
	counts "${cc[@]}" -O0 "${shared[@]}"
	counts "${cc[@]}" -O2 -fPIC "${shared[@]}"
	counts "${cc[@]}" -O2 "${static[@]}"
	"${cc[@]}" -O0 -DBCTR_DISABLE -o program
	./program
	if [[ $(uname -m) == x86_64 ]]; then
		counts "${cc[@]}" -O2 -masm=intel "${shared[@]}"
	fi
done

# The README shows the smallest example whole, and disabled it needs no library.
[[ $(<"$source/README.md") == *"$(tail -n +2 "$source/examples/minimal.c")"* ]]
gcc -DBCTR_DISABLE "${cflags[@]}" "$source/examples/minimal.c" -o program

# The JIT, for a host that embeds it.
read -ra jit <<<"$(pkg-config --cflags --libs benchctr-jit)"
gcc "$source/examples/embed.c" "${jit[@]}" -o embed
./embed >shared.out
read -ra jit <<<"$(pkg-config --static --cflags --libs benchctr-jit)"
gcc -static "$source/examples/embed.c" "${jit[@]}" -o embed
./embed | cmp - shared.out
[[ -z $(nm -g --defined-only "$prefix/lib/libbenchctr-jit.a" | awk 'NF == 3 && $3 !~ /^bctr_/') ]]

"$source/tests/package/cmake.sh" "$prefix"
"$source/tests/package/crate.sh" "$prefix"

# The library exports what the headers declare, each with a version, and no more.
diff <(echo '#include <benchctr/benchctr.h>' | gcc -E -P "${cflags[@]}" - | tr '\n' ' ' |
	grep -oP '"default"\)\)\)[^;(]*?\K\bbctr_\w+(?= *\(| +__attribute__)' | sort -u) \
	<(nm -D --defined-only "$library" | sed -n 's/.* \(.*\)@@BENCHCTR_.*/\1/p' | sort)
[[ -z $(nm -g --defined-only "$prefix/lib/libbenchctr.a" | awk 'NF == 3 && $3 !~ /^bctr_/') ]]
[[ $(readelf -d "$library") == *NODELETE* ]]

# Every library that a host loads with dlopen() shares a little static TLS.
(($(readelf -lW "$library" | awk '$1 == "TLS" { print $6 }') <= 64))
