OUTSIDE_TESTS += %D%/files.py %D%/interface.py

SUITES += %D%/store
%C%_store_SOURCES = %D%/store.c tests/store/extents.h $(STORE_FOUND)
%D%/store.$(OBJEXT): AM_CPPFLAGS += -DSAMPLES='"$(abs_srcdir)/%D%/stores"'

.PHONY: record-release
record-release:
	$(AM_TESTS_ENVIRONMENT) python3 $(srcdir)/%D%/record.py
