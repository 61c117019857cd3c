if SHARED
SCRIPT_TESTS += %D%/footprint.py
endif
