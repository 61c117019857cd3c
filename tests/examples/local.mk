if SCANNER
SCRIPT_TESTS += %D%/scanner.sh %D%/scanner_profile.py
endif
