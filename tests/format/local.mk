SUITES += %D%/write

SCRIPT_TESTS += %D%/formats.py
SCRIPT_HOSTS += %D%/formats_host
%C%_formats_host_LDADD = libbenchctr.la

SCRIPT_TESTS += %D%/prometheus_series.py
SCRIPT_HOSTS += %D%/values_host
%C%_values_host_LDADD = libbenchctr.la

if READERS
SCRIPT_TESTS += %D%/summaries.py
SCRIPT_HOSTS += %D%/pauses_host
%C%_pauses_host_LDADD = libbenchctr.la
endif
