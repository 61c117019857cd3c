BCTR_PART([jit], [JIT], [the JIT], [
	PKG_CHECK_MODULES([ELF], [libelf], [],
		[lacks="libelf is missing (Debian: libelf-dev)"])])
AC_CONFIG_FILES([benchctr-jit.pc:lib/jit/benchctr-jit.pc.in])
