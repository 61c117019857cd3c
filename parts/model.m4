dnl The subcommands

PKG_CHECK_MODULES([JSON_C], [json-c >= 0.15], [have_json_c=yes], [:])
AM_CONDITIONAL([JSON_C], [test "$have_json_c" = yes])

BCTR_PART([run], [RUN], [benchctr run], [
	AM_COND_IF([JIT], [], [lacks="it needs the JIT"])])

BCTR_PART([model], [MODEL], [benchctr model], [
	PKG_CHECK_MODULES([MUPARSER], [muparser >= 2.3], [],
		[lacks="muparser is missing (Debian: libmuparser-dev)"])
	AM_COND_IF([JSON_C], [],
		[lacks="${lacks:+$lacks; }json-c is missing (Debian: libjson-c-dev)"])])
