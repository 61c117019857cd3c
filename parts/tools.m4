dnl The examples are built with two versions of clang, if both are there.
AC_ARG_VAR([CLANG], [the clang that compiles C to BPF])
AC_ARG_VAR([CLANG19], [the same, of version 19 or later])
AC_CHECK_PROGS([CLANG], [clang clang-19])
AC_CHECK_PROGS([CLANG19], [clang-19])
AM_CONDITIONAL([HAVE_CLANG], [test -n "$CLANG"])
AM_CONDITIONAL([HAVE_CLANG19], [test -n "$CLANG19"])
AS_IF([test -z "$CLANG"], [left_out="$left_out
  the examples as BPF objects: clang is missing (Debian: clang)"])
AC_C_BIGENDIAN([BPF_TARGET=bpfeb], [BPF_TARGET=bpfel])
AC_SUBST([BPF_TARGET])

dnl The command looks for this beside its own folder.
AC_CONFIG_LINKS([include/benchctr/bpf.h:include/benchctr/bpf.h])
