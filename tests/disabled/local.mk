SCRIPT_TESTS += %D%/compiled_out.py
OUTSIDE_TESTS += %D%/other_compilers.py
