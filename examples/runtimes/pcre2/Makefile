# SPDX-License-Identifier: MIT
# PCRE2 is built in a folder for each way of counting.
DEBIAN_SOURCE = pcre2
FIRST_RESULT = benchctr.lines
include $(dir $(lastword $(MAKEFILE_LIST)))../runtime.mk

WAYS = plain array benchctr
WORKLOADS = logs fields backtracking compiling

CFLAGS = -O2
PCRE2_FLAGS = -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DSUPPORT_JIT -DSUPPORT_UNICODE \
	-DSUPPORT_PCRE2_8 -DPCRE2_CODE_UNIT_WIDTH=8
PARTS = auto_possess chartables compile config context error extuni find_bracket \
	jit_compile maketables match match_data newline ord2utf pattern_info \
	script_run serialize string_utils study substring tables ucd valid_utf xclass

benchctr/%: WAY_FLAGS = $(BENCHCTR_CFLAGS) -include benchctr/benchctr.h
benchctr/%: WAY_LIBS = $(BENCHCTR_LIBS)
array/%: WAY_FLAGS = -include $(here)array.h
array/%: WAY_LIBS = $(here)array.c

run-programs: benchctr/workloads
check-programs: benchctr/tally benchctr/jit_test
bench-programs: $(WAYS:=/workloads)

run:
	BENCHCTR_FORMAT=text benchctr/workloads logs 4

check:
	benchctr/jit_test >jit_test.log || { cat jit_test.log; exit 1; }
	echo "PCRE2's own tests of its JIT pass"
	$(here)pcre2_counts.py

commands = $(foreach way,$(WAYS),"$(way)=$(way)/workloads $$name $(1)")

bench:
	set -e; for name in $(WORKLOADS); do \
		$(here)../compare.py "$$name, one thread" $(call commands,1); \
		$(here)../compare.py "$$name, two threads" $(call commands,2) --no-instructions; \
		$(here)pcre2_counts.py --losses $$name; \
	done

# A copy of the source, with the way's lines in it.
.SECONDEXPANSION:
%/src/pcre2.h: $(insert_lines) $$(wildcard $(here)$$*.lines $(here)$$*.[ch])
	rm -rf $* && mkdir $* && cp -r upstream/src $*
	$(insert_lines) $(@D) $(filter %.lines,$^)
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
