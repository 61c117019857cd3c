SUITES += %D%/kills %D%/memory %D%/scarce %D%/store %D%/trust

STORE_FOUND = %D%/found.c %D%/found.h
STORE_TALLY = %D%/tally.c %D%/tally.h $(STORE_FOUND)
%C%_kills_SOURCES = %D%/kills.c $(STORE_TALLY)
%C%_memory_SOURCES = %D%/memory.c $(STORE_FOUND)
%C%_scarce_SOURCES = %D%/scarce.c $(STORE_TALLY)
%C%_store_SOURCES = %D%/store.c $(STORE_FOUND)
%C%_trust_SOURCES = %D%/trust.c $(STORE_FOUND)

%D%/memory.$(OBJEXT): AM_CPPFLAGS += -DLIBRARIES='"$(abs_builddir)/.libs"' \
	-DBUILD_SUBJECT='"$(CC) $(CFLAGS) -s -pthread -o subject \
	-I$(abs_srcdir)/include -I$(abs_builddir)/include \
	$(abs_srcdir)/%D%/subject.c -L$(abs_builddir)/.libs -lbenchctr"'
