#!/bin/bash
# SPDX-License-Identifier: MIT
# release.sh BUILD-FOLDER: installs from the tarball, and from a clone of what is
# committed. Each copy must work once its source and build trees are gone.
set -Eeuo pipefail
trap 'echo "release.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

built=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset "${!BENCHCTR_@}" MANPATH

from_tarball() {
	local name
	name=$(sed -n 's/^PACKAGE_STRING = //p' "$built/Makefile" | tr ' ' -)
	quietly make -C "$built" dist
	tar -xzf "$built/$name.tar.gz" --strip-components=1
}

from_clone() {
	git clone -q "file://$root" .
	quietly autoreconf -i
}

# c_blocks PAGE [HOW-MANY]
c_blocks() {
	awk -v most="${2-99}" '/^```/ { on = $0 == "```c" && n++ < most; next } on' "$1"
}

# shown_command PAGE PROGRAM: its first command that starts so.
shown_command() {
	grep -m1 -oP "^\\$ \\K$2 .*" "$1"
}

# has FILE PATTERN
has() {
	grep -qE -- "$2" "$1" || die "$1 lacks $2: $(head -n 20 "$1")"
}

# Takes what a reader would copy out of the manual, before the tree goes.
copy_samples() {
	c_blocks README.md 1 >"$1/minimal.c"
	shown_command README.md cc >"$1/readme.sh"
	c_blocks docs/tutorial.md >"$1/collatz.c"
	shown_command docs/tutorial.md cc >"$1/tutorial.sh"
	c_blocks docs/command.md 1 >"$1/lines.c"
}

# One collection, in which 5 slots are scanned and nothing else happens.
write_gc_log() {
	local table
	printf '%s\n' '__gcbegin 0 0 7' '__pause_length 1' '__cgc_forward 0' '__cgc_deref 5'
	for table in aobj awrd cobj cwrd pobj pwrd; do
		echo "__$table$(printf ' 0%.0s' {1..19})"
	done
}

# use_copy PREFIX
use_copy() (
	export PATH=$1/bin:$PATH PKG_CONFIG_PATH=$1/lib/pkgconfig

	# The command finds its libraries by itself.
	printf 'a\nb\nc\n' >text
	benchctr run --mem text --threads 2 --format graal lines.c >run.out 2>&1 || cat run.out
	has run.out '^0x3$'
	has run.out '^dynamic counters;text;lines;6$'

	write_gc_log | benchctr model gc --from gclog --format csv - >model.out
	has model.out '^1,7,0,60,0,0,0,60,6'

	# This stands for ldconfig.
	export LD_LIBRARY_PATH=$1/lib
	bash readme.sh 2>readme.out || cat readme.out
	has readme.out ' 499500 .* copied_words$'
	if [[ $(uname -m) == x86_64 ]]; then
		bash tutorial.sh
		benchctr stat -- ./collatz >stat.out 2>&1
		has stat.out '849,?666 .*trips'
	fi

	for page in benchctr benchctr-run bctr_inc BCTR_COUNT bctr_jit_load_elf; do
		man -M "$1/share/man" "$page" >man.out
		has man.out "^ .*\\b$page\\b"
		has man.out '^SYNOPSIS'
	done
	has "$1/share/bash-completion/completions/benchctr" '^complete '
	"$root/tests/package/projects.sh" "$1"
)

origins=(tarball)
if [[ -e $root/.git ]]; then origins+=(clone); else echo "SKIP: no repository to clone"; fi

for origin in "${origins[@]}"; do
	mkdir -p "$work/$origin"/{source,use}
	cd "$work/$origin/source"
	"from_$origin"
	copy_samples ../use
	mkdir -p build/release
	cd build/release
	quietly ../../configure --prefix="$work/$origin/prefix" CFLAGS=-O0 \
		--disable-{tests,static,scanner,bench,dependency-tracking}
	quietly make -j"$jobs" install
	cd "$work/$origin/use"
	rm -rf ../source
	use_copy "$work/$origin/prefix"
	say "The copy installed from the $origin works"
done
