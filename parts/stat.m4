dnl benchctr stat

BCTR_PART([stat], [STAT], [benchctr stat], [
	AM_COND_IF([JSON_C], [],
		[lacks="json-c is missing (Debian: libjson-c-dev)"])])
