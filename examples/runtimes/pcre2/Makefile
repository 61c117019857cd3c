# SPDX-License-Identifier: MIT
# For scripts/runtime. PCRE2 is built in a folder for each way of counting.
DEBIAN_SOURCE = pcre2

here := $(dir $(lastword $(MAKEFILE_LIST)))
WAYS = plain array benchctr
WORKLOADS = logs fields backtracking compiling
MAX_LINES = 40

CFLAGS = -O2
PCRE2_FLAGS = -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DSUPPORT_JIT -DSUPPORT_UNICODE \
	-DSUPPORT_PCRE2_8 -DPCRE2_CODE_UNIT_WIDTH=8
PARTS = auto_possess chartables compile config context error extuni find_bracket \
	jit_compile maketables match match_data newline ord2utf pattern_info \
	script_run serialize string_utils study substring tables ucd valid_utf xclass

benchctr/%: WAY_FLAGS = $(shell pkg-config --cflags benchctr) -include benchctr/benchctr.h
benchctr/%: WAY_LIBS = $(shell pkg-config --libs benchctr)
array/%: WAY_FLAGS = -include $(here)array.h
array/%: WAY_LIBS = $(here)array.c

run-programs: benchctr/workloads
check-programs: benchctr/tally benchctr/jit_test
bench-programs: $(WAYS:=/workloads)

run: run-programs
	BENCHCTR_FORMAT=text benchctr/workloads logs 4

check: check-programs
	n=$$(wc -l <$(here)benchctr.lines); echo "$$n lines of ours"; [ $$n -le $(MAX_LINES) ]
	benchctr/jit_test >jit_test.log || { cat jit_test.log; exit 1; }
	echo "PCRE2's own tests of its JIT pass"
	$(here)pcre2_counts.py

commands = $(foreach way,$(WAYS),"$(way)=$(way)/workloads $$name $(1)")

bench: bench-programs
	set -e; for name in $(WORKLOADS); do \
		$(here)../compare.py "$$name, one thread" $(call commands,1); \
		$(here)../compare.py "$$name, two threads" $(call commands,2) --no-instructions; \
		$(here)pcre2_counts.py --losses $$name; \
	done

# A copy of the source, with the way's lines in it.
.SECONDEXPANSION:
%/src/pcre2.h: $(here)insert.awk $$(wildcard $(here)$$*.lines $(here)$$*.[ch])
	rm -rf $* && mkdir $* && cp -r upstream/src $*
	for lines in $(filter %.lines,$^); do \
		for name in $$(awk '$$1 == "@" { print $$2 }' $$lines | sort -u); do \
			awk -v name=$$name -f $< $$lines upstream/src/$$name >$(@D)/$$name || exit; \
		done; \
	done
	cd $(@D) && cp config.h.generic config.h && \
		cp pcre2_chartables.c.dist pcre2_chartables.c && cp pcre2.h.generic pcre2.h

%.o: $$(@D)/pcre2.h
	$(CC) $(CFLAGS) $(PCRE2_FLAGS) $(WAY_FLAGS) -c -o $@ $*.c

objects = $(foreach part,$(PARTS),%/src/pcre2_$(part).o)
link = $(CC) $(CFLAGS) -pthread -I$*/src -o $@ $(filter-out %.h,$^) $(WAY_LIBS)

%/workloads: $(here)workloads.c $(here)pool.c $(here)pool.h $(objects)
	$(link)
%/tally: $(here)tally.c $(here)pool.c $(here)pool.h $(objects)
	$(link)
%/jit_test: %/src/pcre2_jit_test.o $(objects)
	$(link)

%/src/pcre2_jit_test.o: PCRE2_FLAGS += -UPCRE2_CODE_UNIT_WIDTH

MAKEFLAGS += --no-builtin-rules
.SECONDARY:
.PHONY: run check bench run-programs check-programs bench-programs
