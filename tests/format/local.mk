SUITES += %D%/write

SCRIPT_TESTS += %D%/formats.py
SCRIPT_HOSTS += %D%/formats_host
%C%_formats_host_LDADD = libbenchctr.la
