# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sysroots for the other targets, kept in build/sysroot/CPU. Needs lib.sh.
# shellcheck disable=SC2154

# shellcheck disable=SC2034
CROSS_PACKAGES=(qemu-user dpkg-dev gcc-sparc64-linux-gnu libc6-dev-sparc64-cross
	gcc-aarch64-linux-gnu libc6-dev-arm64-cross autopoint bison flex)

# Debian's packages, where it has binaries, and how to build its sources.
ARM64_PACKAGES=(check libsubunit-dev libsubunit0
	libpfm4-dev libpfm4 libelf-dev libelf1 zlib1g-dev zlib1g)
SPARC_SOURCES=(check libpfm4 zlib elfutils)

# Under qemu, a system call cannot write to a page that also holds code, and a
# SPARC PLT is code beside the data. This flag moves the data to the next page.
sparc_data_flag() {
	local script=$root/build/sysroot/page-before-data.ld
	echo 'SECTIONS { . = ALIGN(8192); } INSERT BEFORE .data;' >"$script"
	echo "-Wl,-T,$script"
}

# cross_build_autotools CONFIGURE-ARGUMENT...
cross_build_autotools() {
	autoreconf -fi &&
		./configure --host=sparc64-linux-gnu --prefix=/usr "$@"
}

# cross_build_check SYSROOT [CONFIGURE-ARGUMENT...]
cross_build_check() {
	cross_build_autotools --disable-subunit --disable-build-docs --disable-shared --with-pic "${@:2}" &&
		make -j"$jobs" -C lib && make -j"$jobs" -C src install DESTDIR="$1" &&
		make install-pcdataDATA install-includeHEADERS DESTDIR="$1" &&
		ln -sf libcheck.a "$1/usr/lib/libcheck_pic.a"
}

cross_build_libpfm4() {
	local settings=(ARCH=sparc CC=sparc64-linux-gnu-gcc AR=sparc64-linux-gnu-ar
		LDCONFIG=true PREFIX=/usr DESTDIR="$1" LDFLAGS="$(sparc_data_flag)")
	make -j"$jobs" -C lib "${settings[@]}" && make -C lib install "${settings[@]}" &&
		make -C include install "${settings[@]}"
}

# Only libelf uses it, so it is static and goes inside that.
cross_build_zlib() {
	CHOST=sparc64-linux-gnu CFLAGS='-O1 -fPIC' ./configure --static --prefix=/usr &&
		make -j"$jobs" install DESTDIR="$1"
}

# Only the shared libelf: `make install` would compile everything twice.
cross_build_elfutils() {
	cross_build_autotools --disable-debuginfod --disable-libdebuginfod --disable-nls \
		--disable-demangler --without-bzlib --without-lzma --without-zstd \
		--disable-dependency-tracking CFLAGS=-O1 CPPFLAGS="-I$1/usr/include" \
		LDFLAGS="-L$1/usr/lib $(sparc_data_flag)" &&
		make -j"$jobs" -C lib libeu.a && make -j"$jobs" -C libelf libelf.so &&
		cp -P libelf/libelf.so libelf/libelf.so.1 "$1/usr/lib" &&
		cp libelf/libelf.h libelf/gelf.h "$1/usr/include" &&
		cp config/libelf.pc "$1/usr/lib/pkgconfig"
}

fill_sparc64() {
	local sources=$root/build/sysroot/sources package
	for package in "${SPARC_SOURCES[@]}"; do
		unpack_source "$package" "$sources"
		(cd "$sources" && quietly "cross_build_$package" "$1")
	done
	rm -rf "$sources"
	# They name /usr/lib, which would be this machine's.
	find "$1" -name '*.la' -delete
}

fill_aarch64() {
	unpack_packages arm64 "$1" "${ARM64_PACKAGES[@]}"
	# Debian keeps the shared zlib in /lib, behind an absolute link.
	mv "$1"/lib/*/libz.so.* "$1/usr/lib/aarch64-linux-gnu"
	ln -sf libz.so.1 "$1/usr/lib/aarch64-linux-gnu/libz.so"
}

# For this processor. musl-gcc has all of musl, but not the kernel's headers.
fill_musl() {
	local sources=$root/build/sysroot/sources
	unpack_source check "$sources"
	(cd "$sources" && quietly cross_build_check "$1" --host= CC=musl-gcc CFLAGS=-O0)
	rm -rf "$sources" "$1"/usr/lib/*.la
	ln -s /usr/include/{linux,asm-generic,"$(gcc -print-multiarch)"/asm} "$1/usr/include"
}

# Makes the sysroot for a CPU, unless this very script has made it already.
make_sysroot() {
	local sysroot=$root/build/sysroot/$1
	cmp -s "${BASH_SOURCE[0]}" "$sysroot/recipe" && return
	say "Making the $1 sysroot from Debian's packages"
	rm -rf "$sysroot"
	mkdir -p "$sysroot"
	"fill_$1" "$sysroot"
	cp "${BASH_SOURCE[0]}" "$sysroot/recipe"
}

# cross_arguments CPU SYSROOT: sets `libdir`, and `cross` for configure.
cross_arguments() {
	local flags=
	libdir=$(dirname "$(find "$2" -name libcheck.a)")
	[[ $1 == sparc64 ]] && flags=$(sparc_data_flag)
	cross=(--host="$1-linux-gnu" --build="$(gcc -dumpmachine)"
		PKG_CONFIG_LIBDIR="$libdir/pkgconfig"
		PKG_CONFIG="env PKG_CONFIG_SYSROOT_DIR=$2 pkg-config"
		CPPFLAGS="-I$2/usr/include"
		LDFLAGS="-L$libdir -Wl,-rpath-link,$libdir $flags")
}
