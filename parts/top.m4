dnl benchctr top

BCTR_PART([top], [TOP], [benchctr top], [
	PKG_CHECK_MODULES([NCURSES], [ncursesw >= 6], [],
		[lacks="ncurses is missing (Debian: libncurses-dev)"])
	AM_COND_IF([JSON_C], [],
		[lacks="${lacks:+$lacks; }json-c is missing (Debian: libjson-c-dev)"])])
