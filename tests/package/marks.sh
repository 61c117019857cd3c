#!/bin/bash
# SPDX-License-Identifier: MIT
# marks.sh [COMMAND...]: in a build with -fcf-protection or -mbranch-protection,
# both libraries keep their marks. COMMAND finds marked shared ones in marked/.
set -Eeuo pipefail
trap 'echo "marks.sh: line $LINENO failed" >&2' ERR
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

# value VARIABLE...
value() {
	MAKEFLAGS='' make -s --no-print-directory --eval "value: ; @echo $(printf '$''(%s) ' "$@")" value
}

read -ra cc <<<"$(value CC CFLAGS)"
machine=$("${cc[@]}" -dumpmachine)
case $machine in
x86_64-*) marks='x86 feature: IBT, SHSTK' report=-Wl,-z,cet-report=warning,-z,ibt,-z,shstk ;;
aarch64-*) marks='AArch64 feature: BTI, PAC' report=-Wl,-z,force-bti ;;
*) die "$machine has no marks" ;;
esac

# is_marked FILE
is_marked() {
	[[ $(readelf -n "$1") == *"$marks"* ]] || die "$1 lacks $marks"
}

rm -rf marked
mkdir marked
trap 'rm -r marked' EXIT
# All that the libraries need of the start files, which may have no marks.
echo '__attribute__((visibility("hidden"))) void *__dso_handle = &__dso_handle;' |
	"${cc[@]}" -fPIC -xc -c - -o marked/start.o

for name in benchctr benchctr-jit; do
	read -ra objects <<<"$(value "lib${name/-/_}_la_OBJECTS" | sed -E 's,([^/ ]+)\.lo,.libs/\1.o,g')"
	shared=marked/lib$name.so.0 static=.libs/lib$name.a
	if [[ ! -e $static ]]; then
		static=marked/lib$name.a
		ar qc "$static" "${objects[@]}"
	fi
	# A link has a mark only if each of its objects does.
	"${cc[@]}" -nostdlib -r -Wl,--whole-archive "$static" -o "marked/$name.o"
	is_marked "marked/$name.o"
	"${cc[@]}" -nostdlib -shared marked/start.o "${objects[@]}" -o "$shared"
	is_marked "$shared"

	# Forced, with libc and libgcc: the linker may warn of their members alone.
	read -ra needed <<<"$([[ $name == benchctr ]] || echo "marked/libbenchctr.so.0 $(value LDFLAGS ELF_LIBS)")"
	"${cc[@]}" -nostartfiles -shared "$report" marked/start.o "${objects[@]}" "${needed[@]}" \
		-Wl,-z,now,-z,nodelete,-soname,"${shared##*/}" -o "$shared" \
		-Wl,--version-script="$(find "$root/lib" -name "$name.map")" 2>marked/warnings
	if grep -vE '/lib(c_nonshared|gcc)\.a\(' marked/warnings; then
		die "those of lib$name are not marked"
	fi
done
"$@"
