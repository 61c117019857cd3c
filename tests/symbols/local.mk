SUITES += %D%/perf_map
OUTSIDE_TESTS += %D%/perf_report.py
