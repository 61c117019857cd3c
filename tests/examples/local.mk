if SCANNER
SCRIPT_TESTS += %D%/scanner.sh %D%/scanner_profile.py
endif
if GOOGLE_BENCHMARK
SCRIPT_TESTS += %D%/google_benchmark.py
endif
