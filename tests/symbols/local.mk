SUITES += %D%/jitdump %D%/perf_map
SCRIPT_HOSTS += %D%/reuser
%C%_reuser_LDADD = libbenchctr.la
OUTSIDE_TESTS += %D%/perf_report.py
