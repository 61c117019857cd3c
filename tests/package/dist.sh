#!/bin/bash
# SPDX-License-Identifier: MIT
# dist.sh BUILD-FOLDER: make distcheck. The tarball must hold every file that git
# does, so one suite stands for the rest, which other stages run.
set -euo pipefail
trap 'echo "dist.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

cd "$1"
flags=-O0 tests=tests/core/counter
if [[ $(uname -m) == x86_64 ]]; then
	flags+=' -fcf-protection' tests+=' tests/package/marks.sh'
fi
quietly make -s -j"$jobs" distcheck DISTCHECK_CONFIGURE_FLAGS="CFLAGS='$flags' CXXFLAGS=-O0" \
	TESTS="$tests" check_PROGRAMS=tests/core/counter VERBOSE=1
tarball=$(sed -n 's/^PACKAGE_STRING = //p' Makefile | tr ' ' -).tar.gz

[[ -e $root/.git ]] || exit 0
left_out=$(comm -23 <(git -C "$root" ls-files | grep -v '^\.ci/\|^\.gitignore$' | sort) \
	<(tar -tzf "$tarball" | cut -d/ -f2- | sort))
[[ -z $left_out ]] || die "the tarball lacks: $left_out"
