#!/bin/bash
# SPDX-License-Identifier: MIT
# crate.sh PREFIX: the tests of the installed crate, with Debian's Rust on the
# shared library, and with the first Rust in PATH on the static one.
set -Eeuo pipefail
trap 'echo "crate.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work PKG_CONFIG_PATH=$1/lib/pkgconfig
unset LD_LIBRARY_PATH
cd "$1/share/benchctr/rust"

PATH=/usr/bin:$PATH LD_LIBRARY_PATH=$1/lib quietly cargo test --frozen
LD_LIBRARY_PATH=$1/lib "$work/debug/examples/recipe"

quietly cargo test --frozen --features static --tests
quietly cargo build --frozen --features static --release --example recipe
recipe=$work/release/examples/recipe
[[ $(BENCHCTR_FORMAT=graal "$recipe" 2>&1) == *';vm;calls;2'* ]]
[[ $(readelf -d "$recipe") != *libbenchctr* ]]

# The adds are inline: of the crate's, only the slow paths may be functions.
symbols=$(nm -C "$recipe")
[[ $symbols == *benchctr::base::attach* ]]
if grep -E 'benchctr::.*::(add|add_cell|add_value|bump|current|id|load_base)$' <<<"$symbols"; then
	die "those are not inline"
fi
