EXTRA_PROGRAMS += %D%/fuzz
%C%_fuzz_SOURCES = \
	%D%/dumps.c \
	%D%/elf.c \
	%D%/filters.c \
	%D%/fuzz.h \
	%D%/load.c \
	%D%/logs.c \
	%D%/main.c \
	%D%/models.c \
	%D%/programs.c \
	%D%/settings.c \
	%D%/stores.c \
	%D%/stubs.c \
	%D%/support.c
FUZZED_COMMAND = $(filter-out %-main.$(OBJEXT) %-message.$(OBJEXT), \
	$(tools_benchctr_OBJECTS))
%C%_fuzz_CPPFLAGS = $(tools_benchctr_CPPFLAGS)
%C%_fuzz_LDFLAGS = -fsanitize=fuzzer
%C%_fuzz_LDADD = $(FUZZED_COMMAND) libbenchctr-jit.la $(tools_benchctr_LDADD)
%C%_fuzz_DEPENDENCIES = $(FUZZED_COMMAND) $(lib_LTLIBRARIES)

.PHONY: fuzz-seeds
fuzz-seeds: $(BPF_OBJS) $(JIT_TEST_OBJS)
