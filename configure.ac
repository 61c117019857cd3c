AC_PREREQ([2.70])
AC_INIT([benchctr], [0.2.0])
AC_CONFIG_SRCDIR([lib/core/registry.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([foreign no-define subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AS
AM_PROG_AR
dnl The static library is PIC too, so that it can go into a plugin.
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([benchctr needs Linux])])
AC_CHECK_SIZEOF([void *])
AS_IF([test "$ac_cv_sizeof_void_p" != 8],
	[AC_MSG_ERROR([benchctr needs a 64-bit processor])])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include "$srcdir/lib/base/libc.h"
		void qsort_r(void);]], [[qsort_r(); return is_single_threaded();]])], [],
	[AC_MSG_ERROR([benchctr needs glibc 2.32 or musl 1.2.3, or later])])
AC_CHECK_HEADER([linux/perf_event.h], [],
	[AC_MSG_ERROR([the kernel's headers are missing (Alpine: linux-headers; for musl-gcc, see the manual)])])
AC_SEARCH_LIBS([dlsym], [dl])

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl BCTR_PART(name, CONDITIONAL, help, probe)
dnl The probe sets $lacks if the part cannot be built. The part is then left
dnl out, unless it was asked for by its flag.
AC_DEFUN([BCTR_PART], [
	AC_ARG_ENABLE([$1], [AS_HELP_STRING([--enable-$1],
		[$3 @<:@default: if possible@:>@])])
	lacks=
	AS_IF([test "$enable_$1" = no], [lacks="--disable-$1 was given"], [$4])
	AS_IF([test -n "$lacks" && test "$enable_$1" = yes],
		[AC_MSG_ERROR([cannot build $3: $lacks])])
	AS_IF([test -n "$lacks"], [left_out="$left_out
  $3: $lacks"])
	AM_CONDITIONAL([$2], [test -z "$lacks"])
])

dnl BCTR_CXX_HEADER(header, if found, if not)
AC_DEFUN([BCTR_CXX_HEADER], [
	AC_LANG_PUSH([C++])
	AC_CHECK_HEADER([$1], [$2], [$3], [ ])
	AC_LANG_POP([C++])
])

BCTR_PART([jit], [JIT], [the JIT], [
	PKG_CHECK_MODULES([ELF], [libelf], [],
		[lacks="libelf is missing (Debian: libelf-dev)"])])

dnl llvm-config is also there without the headers, and in a cross build.
AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of the LLVM that libbenchctr-llvm is for])
BCTR_PART([llvm], [LLVM], [libbenchctr-llvm], [
	AC_CHECK_PROGS([LLVM_CONFIG], [llvm-config], [false])
	AC_SUBST([LLVM_BINDIR], [$($LLVM_CONFIG --bindir)])
	AC_SUBST([LLVM_CFLAGS], ["-I$($LLVM_CONFIG --includedir)"])
	AC_SUBST([LLVM_LIBS], ["-L$($LLVM_CONFIG --libdir) $($LLVM_CONFIG --link-shared --libs)"])
	AC_MSG_CHECKING([for LLVM 14 or later])
	other_cppflags=$CPPFLAGS other_libs=$LIBS
	CPPFLAGS="$CPPFLAGS $LLVM_CFLAGS" LIBS="$LLVM_LIBS $LIBS"
	AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <llvm-c/Core.h>
		#include <llvm/Config/llvm-config.h>]],
		[[_Static_assert(LLVM_VERSION_MAJOR >= 14, ""); return !LLVMContextCreate();]])],
		[AC_MSG_RESULT([yes])],
		[AC_MSG_RESULT([no])
		 lacks="LLVM 14 or later is missing (Debian: llvm-dev; or set LLVM_CONFIG)"])
	CPPFLAGS=$other_cppflags LIBS=$other_libs])

dnl The examples are built with up to three versions of clang.
AC_ARG_VAR([CLANG], [the clang that compiles C to BPF])
AC_ARG_VAR([CLANG19], [the same, of version 19 or later])
AC_ARG_VAR([CLANG_NEWEST], [the same, of version 23 or later; it is not searched for])
AC_CHECK_PROGS([CLANG], [clang clang-19])
AC_CHECK_PROGS([CLANG19], [clang-19])
AM_CONDITIONAL([HAVE_CLANG], [test -n "$CLANG"])
AM_CONDITIONAL([HAVE_CLANG19], [test -n "$CLANG19"])
AM_CONDITIONAL([HAVE_CLANG_NEWEST], [test -n "$CLANG_NEWEST"])
AS_IF([test -z "$CLANG"], [left_out="$left_out
  the examples as BPF objects: clang is missing (Debian: clang)"])
AC_C_BIGENDIAN([BPF_TARGET=bpfeb], [BPF_TARGET=bpfel])
AC_SUBST([BPF_TARGET])

dnl The command looks for this beside its own folder.
AC_CONFIG_LINKS([include/benchctr/bpf.h:include/benchctr/bpf.h])

dnl The subcommands

PKG_CHECK_MODULES([YAJL], [yajl >= 2], [],
	[readers_lack="yajl is missing (Debian: libyajl-dev)"])
AC_CHECK_LIB([csv], [csv_parse], [:],
	[readers_lack="${readers_lack:+$readers_lack; }libcsv is missing (Debian: libcsv-dev)"])
AM_CONDITIONAL([READERS], [test -z "$readers_lack"])
AM_COND_IF([READERS], [], [left_out="$left_out
  benchctr diff and report: $readers_lack"])
AC_DEFUN([BCTR_NEEDS_READERS],
	[AM_COND_IF([READERS], [], [lacks="${lacks:+$lacks; }$readers_lack"])])

BCTR_PART([run], [RUN], [benchctr run], [
	AM_COND_IF([JIT], [], [lacks="it needs the JIT"])])

BCTR_PART([model], [MODEL], [benchctr model], [
	PKG_CHECK_MODULES([MUPARSER], [muparser >= 2.3], [],
		[lacks="muparser is missing (Debian: libmuparser-dev)"])
	AC_CHECK_LIB([stdc++], [_ZSt15set_new_handlerPFvvE], [:],
		[lacks="${lacks:+$lacks; }libstdc++ is missing (Debian: g++)"])
	BCTR_NEEDS_READERS])

BCTR_PART([stat], [STAT], [benchctr stat], [BCTR_NEEDS_READERS])

BCTR_PART([top], [TOP], [benchctr top], [
	PKG_CHECK_MODULES([NCURSES], [ncursesw >= 6], [],
		[lacks="ncurses is missing (Debian: libncurses-dev)"])
	BCTR_NEEDS_READERS])

AC_ARG_WITH([chart-js], [AS_HELP_STRING([--with-chart-js=FILE],
	[the copy of Chart.js 3 to embed in HTML reports
	 @<:@default: /usr/share/javascript/chart.js/chart.min.js@:>@])])
AS_CASE([$with_chart_js],
	[''|yes], [CHART_JS=/usr/share/javascript/chart.js/chart.min.js],
	[/*], [CHART_JS=$with_chart_js],
	[CHART_JS=$PWD/$with_chart_js])
AC_SUBST([CHART_JS])
AS_CASE([$with_chart_js], [''|no], [], [: "${enable_html=yes}"])

dnl It goes inside a script element, and counts towards the page's 5 MB.
BCTR_PART([html], [HTML], [benchctr report --format html], [
	AS_IF([test "$with_chart_js" = no], [lacks="--without-chart-js was given"],
		[test ! -f "$CHART_JS"],
		[lacks="$CHART_JS is missing (Debian: libjs-chart.js; or use --with-chart-js=FILE)"],
		[! grep -q 'Chart\.js v3\.' "$CHART_JS" ||
			grep -qiE '^(import|export) |</script|<!--' "$CHART_JS"],
		[lacks="$CHART_JS is not chart.js or chart.min.js of Chart.js 3"],
		[test "$(wc -c <"$CHART_JS")" -gt 600000],
		[lacks="$CHART_JS is larger than 600 kB"])
	BCTR_NEEDS_READERS])

AC_ARG_VAR([PROTOC_C], [the compiler of protobuf-c])
BCTR_PART([pprof], [PPROF], [benchctr report --format pprof], [
	AC_CHECK_PROGS([PROTOC_C], [protoc-c])
	PKG_CHECK_MODULES([PPROF], [libprotobuf-c >= 1.3 zlib], [], [PROTOC_C=])
	AS_IF([test -z "$PROTOC_C"],
		[lacks="protobuf-c or zlib is missing (Debian: libprotobuf-c-dev protobuf-c-compiler zlib1g-dev)"])
	BCTR_NEEDS_READERS])

BCTR_PART([tests], [TESTS_ENABLED], [the tests], [
	PKG_CHECK_MODULES([CHECK], [check >= 0.15], [],
		[lacks="Check is missing (Debian: check)"])
	PKG_CHECK_MODULES([URCU], [liburcu-bp liburcu-memb], [have_urcu=yes], [:])
	AC_CHECK_LIB([pfm], [pfm_initialize], [PFM_LIBS=-lpfm])
	AC_CHECK_FUNC([gnu_get_libc_version], [have_glibc=yes])])
AC_SUBST([PFM_LIBS])
AM_CONDITIONAL([LIBPFM], [test -n "$PFM_LIBS"])
AM_CONDITIONAL([GLIBC], [test "$have_glibc" = yes])
AM_CONDITIONAL([URCU], [test "$have_urcu" = yes])

BCTR_PART([scanner], [SCANNER], [the scanner example], [
	AS_IF([test "$host_cpu" != x86_64], [lacks="it needs x86-64"],
		[BCTR_CXX_HEADER([xbyak/xbyak.h], [],
			[lacks="C++ or Xbyak is missing (Debian: g++ libxbyak-dev)"])])])

BCTR_PART([google_benchmark], [GOOGLE_BENCHMARK], [the example with Google Benchmark], [
	BCTR_CXX_HEADER([atomic], [], [lacks="C++ is missing (Debian: g++)"])
	PKG_CHECK_MODULES([GOOGLE_BENCHMARK], [benchmark >= 1.6], [],
		[lacks="Google Benchmark is missing (Debian: libbenchmark-dev)"])])

BCTR_PART([bench], [BENCH], [the benchmark], [
	BCTR_CXX_HEADER([atomic], [], [lacks="C++ is missing (Debian: g++)"])
	AS_IF([test "$host_cpu" != x86_64], [lacks="it needs x86-64"], [
		AC_CHECK_LIB([sde], [papi_sde_init], [have_papi_sde=yes])
		PKG_CHECK_MODULES([TBB], [tbb], [have_tbb=yes], [:])
		PKG_CHECK_MODULES([PROMETHEUS_CPP], [prometheus-cpp-core],
			[have_prometheus_cpp=yes], [:])])])
AM_CONDITIONAL([PAPI_SDE], [test "$have_papi_sde" = yes])
AM_CONDITIONAL([TBB], [test "$have_tbb" = yes])
AM_CONDITIONAL([PROMETHEUS_CPP], [test "$have_prometheus_cpp" = yes])

dnl The benchmark compares profiles with those of gcc and clang, if they link.
AC_DEFUN([BCTR_PEER_PROFILE], [
	AC_MSG_CHECKING([whether $2 links])
	echo 'int main(void) { return 0; }' >conftest.c
	AS_IF([test "$cross_compiling" = no &&
	       $2 -fprofile-update=atomic -o conftest conftest.c >&AS_MESSAGE_LOG_FD 2>&1],
		[peer_links=yes], [peer_links=no])
	rm -f conftest conftest.c conftest.gcno
	AC_MSG_RESULT([$peer_links])
	AM_CONDITIONAL([$1], [test $peer_links = yes])])
BCTR_PEER_PROFILE([GCC_PROFILES], [gcc -fprofile-arcs])
BCTR_PEER_PROFILE([CLANG_PROFILES], [${CLANG:-clang} -fprofile-instr-generate])

AM_CONDITIONAL([HOST_X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([HOST_SPARC64], [test "$host_cpu" = sparc64])
AM_CONDITIONAL([HOST_AARCH64], [test "$host_cpu" = aarch64])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])
AM_CONDITIONAL([NATIVE], [test "$cross_compiling" = no])

AC_CONFIG_FILES([Makefile benchctr.pc:lib/benchctr.pc.in
	benchctr-llvm.pc:lib/llvm/benchctr-llvm.pc.in
	benchctr-jit.pc:lib/jit/benchctr-jit.pc.in])
AC_OUTPUT

AS_IF([test -n "$left_out"], [AC_MSG_NOTICE([left out:$left_out])])
