#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs programs of build/aarch64 under Debian's arm64 kernel, on an emulated
# Cortex-A57. Unlike qemu-user, that has a PMU and real system calls.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

LIMIT_SECONDS=900

built=$root/build/aarch64
kernel=$root/build/guest/vmlinuz

usage() {
	cat <<-EOF
		Usage: scripts/guest.sh [--pmu] [NAME=VALUE]... PROGRAM...
		Boots a guest and runs each program, such as tests/core/fork, of build/aarch64.
		--pmu makes the PMU count instructions, on one core instead of two.
		scripts/check guest builds the programs, and then calls this.
	EOF
}

unpack_kernel() {
	local package
	say "Unpacking Debian's arm64 kernel into build/guest"
	# The name of the real package changes with each release of it.
	package=$(private_apt arm64 --simulate --no-install-recommends install linux-image-cloud-arm64 |
		awk '$1 == "Inst" && $2 ~ /^linux-image-[0-9]/ { print $2 }') || true
	[[ $package ]] || die "apt knows no arm64 kernel; remove build/apt/arm64 and try again"
	unpack_packages arm64 "$work/package" "$package"
	mkdir -p "${kernel%/*}"
	cp "$work"/package/boot/vmlinuz-* "$kernel.part"
	mv "$kernel.part" "$kernel"
}

# make_initramfs PROGRAM...
make_initramfs() {
	local tree=$work/tree
	mkdir -p "$tree"/{dev,lib,proc,sys,tmp} "$tree$built/.libs"
	cp "$built/tests/pmu/guest/init" "$tree/init"
	(cd "$built" && cp --parents "$@" "$tree")
	# The programs know the library by its full path.
	cp -P "$built"/.libs/libbenchctr.so* "$tree$built/.libs"
	cp /usr/aarch64-linux-gnu/lib/{ld-linux-aarch64.so.1,lib{c,m,gcc_s}.so.?} "$tree/lib"
	find "$root/build/sysroot/aarch64" -name '*.so.*' -exec cp -P -t "$tree/lib" {} +
	(cd "$tree" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/initramfs"
}

# boot PROGRAM...: the kernel hands init the variables, and what follows "--".
boot() {
	timeout --foreground --kill-after=5 "$LIMIT_SECONDS" qemu-system-aarch64 \
		-M virt -cpu cortex-a57 "${machine[@]}" -m 1024 -nic none -display none \
		-monitor none -serial stdio -no-reboot -kernel "$kernel" -initrd "$work/initramfs" \
		-append "console=ttyAMA0 quiet panic=-1 ${variables[*]} -- $*" </dev/null
}

machine=(-smp 2)
case ${1-} in
-h | --help) usage && exit ;;
--pmu) machine=(-icount shift=0) && shift ;;
esac
variables=()
while [[ ${1-} == *=* ]]; do
	variables+=("$1")
	shift
done
[[ ${1--} != -* ]] || { usage >&2 && exit 2; }
for program in tests/pmu/guest/init "$@"; do
	[[ -x $built/$program ]] || die "there is no build/aarch64/$program; run scripts/check guest"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[[ -e $kernel ]] || unpack_kernel
make_initramfs "$@"

status=0
boot "$@" | sed -u -e 's/\r$//' -e '/reboot: Power down/d' | tee "$work/console" || status=$?
((status != 124)) || die "the guest gave no verdict in $LIMIT_SECONDS seconds"
((status == 0)) || die "qemu failed with status $status"
# qemu exits with 0 after a kernel panic too.
grep -qx "guest: $# of $# passed" "$work/console" || die "the guest's tests failed"
