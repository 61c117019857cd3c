# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# What the scripts share. Each build has its own folder under build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(nproc)

# shellcheck disable=SC2034
BUILD_PACKAGES=(gcc g++ libc6-dev make autoconf automake libtool pkg-config
	libpfm4-dev libelf-dev libyajl-dev libcsv-dev
	libmuparser-dev libncurses-dev libjs-chart.js
	libprotobuf-c-dev protobuf-c-compiler zlib1g-dev)

# shellcheck disable=SC2034
TEST_PACKAGES=(check liburcu-dev libxbyak-dev python3 binutils clang
	tmux mandoc man-db bash-completion)

say() {
	printf '== %s\n' "$*"
}

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs the Debian packages that are missing, and says so first.
need_packages() {
	local package missing=()
	if ! command -v dpkg-query >/dev/null; then
		say "This is not Debian. Install your system's equivalents of: $*"
		return
	fi
	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0
	((EUID == 0)) || command -v sudo >/dev/null ||
		die "as root, run: apt-get install ${missing[*]}"
	say "Installing with apt-get: ${missing[*]}"
	# One broken source must not stop us, if the others have the packages.
	as_root apt-get update -qq || true
	quietly as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y --no-install-recommends "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	tail -n 150 <<<"$output" >&2
	die "failed: $*"
}

# private_apt ARCH[/NAME] ARGUMENT...: apt-get with its own lists under build/,
# and its own sources.list if one is there. It needs no root.
private_apt() {
	local state=$root/build/apt/$1
	local options=(-qq -o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state"
		-o "Dir::State::status=$state/status" -o "APT::Sandbox::User=$(id -un)"
		-o "APT::Architecture=${1%/*}" -o "APT::Architectures=${1%/*}")
	shift
	if [[ -e $state/sources.list ]]; then
		options+=(-o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-)
	fi
	if [[ ! -e $state/status ]]; then
		mkdir -p "$state/lists/partial" "$state/archives/partial"
		touch "$state/status"
		apt-get "${options[@]}" update || true
	fi
	apt-get "${options[@]}" "$@"
}

# unpack_packages ARCH FOLDER PACKAGE...: unlike installing, starts no server.
unpack_packages() {
	local arch=$1 folder=$2 downloads deb
	shift 2
	downloads=$(mktemp -d)
	(cd "$downloads" && quietly private_apt "$arch" download "$@")
	mkdir -p "$folder"
	for deb in "$downloads"/*.deb; do
		dpkg -x "$deb" "$folder"
	done
	rm -r "$downloads"
}

# unpack_source PACKAGE FOLDER: from the mirror that this system already uses.
# Its security archive is left out: not every mirror has the sources of that.
unpack_source() {
	local arch downloads
	arch=$(dpkg --print-architecture)
	mkdir -p "$root/build/apt/$arch/source" "$(dirname "$2")"
	# shellcheck disable=SC2016
	private_apt "$arch" indextargets 'Label: Debian' 'Identifier: Packages' \
		--format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
		sort -u >"$root/build/apt/$arch/source/sources.list"
	downloads=$(mktemp -d)
	(cd "$downloads" && quietly private_apt "$arch/source" source "$1")
	rm -rf "$2"
	mv "$downloads"/*/ "$2"
	rm -r "$downloads"
}

make_configure() {
	[[ $root != *[[:space:]]* ]] ||
		die "automake cannot build in a path with a space: $root"
	[[ -x $root/configure ]] || quietly autoreconf -fi "$root"
}

# configure_in NAME [CONFIGURE-ARGUMENT...]
configure_in() {
	local folder=$root/build/$1 wanted
	shift
	make_configure
	say "Building in ${folder#"$root"/}"
	# Configure again when the arguments or the installed packages change.
	wanted="$*${CLANG_NEWEST:+ $CLANG_NEWEST} $(stat -c %Y /var/lib/dpkg/status 2>/dev/null || true)"
	if [[ ! -e $folder/Makefile || $(cat "$folder/arguments" 2>&1) != "$wanted" ]]; then
		rm -rf "$folder"
		mkdir -p "$folder"
		(cd "$folder" && quietly ../../configure "$@")
		echo "$wanted" >"$folder/arguments"
	fi
}

# build NAME [CONFIGURE-ARGUMENT...]
build() {
	configure_in "$@"
	quietly make -C "$root/build/$1" -j"$jobs"
}

build_native() {
	build native --prefix="$root/build/prefix" --enable-{tests,run,model,stat,top,html,pprof} \
		${BENCHCTR_TEST_ALL:+--enable-werror}
}

# For programs that use the library as an outsider does.
install_native() {
	build_native
	quietly make -C "$root/build/native" install
	export PATH=$root/build/prefix/bin:$PATH LD_LIBRARY_PATH=$root/build/prefix/lib \
		PKG_CONFIG_PATH=$root/build/prefix/lib/pkgconfig
}

build_sanitizers() {
	local flags='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'
	build sanitizers --enable-tests --disable-static CFLAGS="$flags" CXXFLAGS="$flags"
}
