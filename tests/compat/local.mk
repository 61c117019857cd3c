OUTSIDE_TESTS += %D%/files.py %D%/interface.py

.PHONY: record-release
record-release:
	$(AM_TESTS_ENVIRONMENT) python3 $(srcdir)/%D%/record.py
