SUITES += \
	%D%/api \
	%D%/expect \
	%D%/frequency \
	%D%/large \
	%D%/probes \
	%D%/random
%C%_api_SOURCES = %D%/api.c %D%/naive.c
%C%_api_CPPFLAGS = $(AM_CPPFLAGS) \
	-DVECTORS='"$(abs_srcdir)/%D%/poll_vectors.tsv"'
%C%_expect_SOURCES = %D%/expect.c %D%/shapes.c
%C%_frequency_CPPFLAGS = $(AM_CPPFLAGS) \
	-DVECTORS='"$(abs_srcdir)/%D%/freq_vectors.tsv"'
%C%_large_SOURCES = %D%/large.c %D%/naive.c %D%/shapes.c
%C%_probes_SOURCES = %D%/probes.c %D%/shapes.c
%C%_random_SOURCES = %D%/random.c %D%/naive.c

SCRIPT_TESTS += %D%/llvm.py
SCRIPT_HOSTS += %D%/expect_host
%C%_expect_host_LDADD = libbenchctr.la
