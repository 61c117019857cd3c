SUITES += %D%/descriptors %D%/early %D%/events %D%/scale %D%/threads
# It calls what the shared library hides.
%C%_early_LDADD = $(libbenchctr_la_OBJECTS) $(SUITE)

SUITES += %D%/drivers %D%/terms
%C%_drivers_SOURCES = %D%/drivers.c %D%/machine.c
%C%_terms_SOURCES = %D%/terms.c %D%/machine.c

if LIBPFM
SUITES += %D%/libpfm
endif

if SCANNER
SCRIPT_TESTS += %D%/perf_stat.sh
endif

# Only scripts/guest.sh runs these.
if HOST_AARCH64
GUEST_TESTS = %D%/guest/exact %D%/guest/init %D%/guest/status
endif
%C%_guest_exact_SOURCES = %D%/guest/exact.c %D%/guest/guest.c
%C%_guest_status_SOURCES = %D%/guest/status.c %D%/guest/guest.c
%C%_guest_init_LDADD =
