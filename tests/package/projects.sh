#!/bin/bash
# SPDX-License-Identifier: MIT
# projects.sh PREFIX: the manual's CMake and Cargo projects count and dump, with
# nothing of benchctr's but that installed copy.
set -Eeuo pipefail
trap 'echo "projects.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

prefix=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PKG_CONFIG_PATH LD_LIBRARY_PATH

# shown LANGUAGE NUMBER: that block of the page.
shown() {
	awk -v start='```'"$1" -v wanted="$2" \
		'/^```/ { on = $0 == start && ++n == wanted; next } on' "$root/docs/installing.md"
}

dumps() {
	BENCHCTR_FORMAT=graal "$1" 2>dump
	grep -qx 'dynamic counters;gc;copied_words;499500' dump
}

# cmake_project BLOCK CMAKE-FLAG
cmake_project() {
	shown cmake "$1" >CMakeLists.txt
	quietly cmake -B "cmake-$1" "$2"
	quietly cmake --build "cmake-$1"
}

cp "$root/examples/minimal.c" runtime.c
cmake_project 1 -DCMAKE_PREFIX_PATH="$prefix"
dumps cmake-1/runtime

mkdir third_party
cp -r "$prefix/include/benchctr" third_party
cmake_project 2 -DCMAKE_DISABLE_FIND_PACKAGE_benchctr=ON
BENCHCTR_FORMAT=graal cmake-2/runtime 2>dump
[[ ! -s dump ]]

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
mkdir src
shown rust 1 >src/main.rs
printf '%s\n' '[package]' 'name = "runtime"' 'version = "1.0.0"' 'edition = "2021"' >Cargo.toml
shown toml 1 | sed "s|PREFIX|$prefix|" >>Cargo.toml
quietly cargo build --offline --target-dir target
dumps target/debug/runtime
grep -qxF 'distributions;gc;pause_ns[count];1' dump
