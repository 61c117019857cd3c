#!/bin/bash
# SPDX-License-Identifier: MIT
# Fails each allocation and system call of the libraries, and of the command, in
# turn. `make check` has a sample of the first, so the quick form leaves it out.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

here=tests/torture/faults

# list_unreached LOG: the libraries' calls of wrappers that no scenario failed.
list_unreached() {
	objdump -d --no-show-raw-insn $here/sweep |
		awk 'NR == FNR { if ($1 == "site") reached[$2 ":"]; next }
			call { sub(":", "", call); print call, ($1 in reached); call = "" }
			$2 ~ /^(call|bl)/ && /<__wrap_/ && !/munmap/ { call = $1 }' "$1" - >sites
	cut -d' ' -f1 sites | addr2line -e $here/sweep | cut -d' ' -f1 | paste - sites |
		awk '!/\/tests\/torture\// { sub(/.*\/lib\//, "lib/"); reached[$1] += $3 }
			END { for (s in reached) if (reached[s]) n++; else print "not reached:", s
				print n, "of", length(reached), "sites were reached" }' | sort
}

# make_here TARGET...
make_here() {
	quietly make -j"$jobs" "$@"
}

need_packages "${BUILD_PACKAGES[@]}" check g++ libxbyak-dev python3 binutils clang
build_native
cd "$root/build/native"
make_here $here/benchctr examples/bpf/queens.bpf.o
if [[ ${1-} == quick ]]; then
	exec "$root/$here/subcommands.py"
fi
"$root/$here/subcommands.py" --all
make_here $here/sweep
$here/sweep --all | grep -v '^site '

build_sanitizers
cd "$root/build/sanitizers"
make_here $here/sweep
$here/sweep --all | tee sweep.out | grep -v '^site '
list_unreached sweep.out
