if SCANNER
SCRIPT_TESTS += %D%/scanner.sh
endif
