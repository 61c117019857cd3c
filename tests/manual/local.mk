if RUN
SCRIPT_TESTS += \
	%D%/code_samples.py \
	%D%/completion.py \
	%D%/man_pages.py \
	%D%/references.py
endif
