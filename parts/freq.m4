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
