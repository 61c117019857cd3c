# SPDX-License-Identifier: MIT
# zlib in LLVM's ORC JIT, with an edge profile.
DEBIAN_PACKAGES = clang llvm llvm-dev libclang-rt-dev
DEBIAN_SOURCE = zlib
FIRST_RESULT = profile.c
include $(dir $(lastword $(MAKEFILE_LIST)))../runtime.mk

# The tools of the LLVM that the library was built for.
bin := $(shell pkg-config --variable=llvm_bindir benchctr-llvm)
CFLAGS = -O2 -g -Wall -Wextra -pthread
link = $(CC) $(CFLAGS) -Iupstream -o $@ $(filter %.c,$^) \
	$(shell pkg-config --cflags --libs benchctr-llvm)
ROUNDS ?= 11

ZLIB = adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil
bitcode = $(ZLIB:%=$1/%.bc)
JIT = $(addprefix $(here),jit.c jit.h profile.c profile.h work.c work.h)
REFERENCE = $(addprefix $(here),reference.c work.c)

run:
	benchctr stat --by line --rows 8 -- ./orc optimised text 2

check:
	./recipe
	python3 $(here)check_llvm.py $(bin)

bench:
	./timings text $(ROUNDS)
	valgrind -q --tool=callgrind --instr-atstart=no --smc-check=all-non-file \
		--combine-dumps=yes --callgrind-out-file=callgrind.out ./timings text 1
	awk -f $(here)instructions.awk callgrind.out

run-programs: orc text $(call bitcode,optimised)
check-programs: run-programs recipe coverage.profdata $(call bitcode,expanded) \
	$(call bitcode,weighted)
bench-programs: timings text \
	$(foreach way,optimised weighted unoptimised clang clang-atomic,$(call bitcode,$(way)))

orc: $(here)main.c $(JIT)
	$(link)
timings: $(addprefix $(here),bench.c variants.c variants.h) $(JIT)
	$(link)
recipe: $(here)../../recipes/llvm.c
	$(link)

# zlib compresses its own source.
text:
	cat $(ZLIB:%=upstream/%.c) >$@

# From upstream/, so that the profile has short names for files.
compile = mkdir -p $(@D) && cd upstream && \
	$(bin)/clang -w -O2 -gline-tables-only -emit-llvm -c $*.c -o $(CURDIR)/$@
NO_PASSES = -Xclang -disable-llvm-passes
optimised/%.bc: upstream/%.c
	$(compile)
unoptimised/%.bc: upstream/%.c
	$(compile) $(NO_PASSES)
clang/%.bc: upstream/%.c
	$(compile) -fprofile-instr-generate
clang-atomic/%.bc: upstream/%.c
	$(compile) -fprofile-instr-generate -fprofile-update=atomic

# For llvm-cov. With macros expanded, each statement has a place of its own.
expanded/%.c: upstream/%.c
	mkdir -p $(@D) && $(bin)/clang -E -P $< -o $@
expanded/%.bc: expanded/%.c
	$(bin)/clang -w -O0 -Xclang -disable-O0-optnone -gline-tables-only -emit-llvm -c $< -o $@
coverage: $(ZLIB:%=expanded/%.c) $(REFERENCE)
	$(bin)/clang -w -fprofile-instr-generate -fcoverage-mapping -Iupstream $^ -o $@

# The optimised code, with the edge counts that LLVM's own PGO finds in it.
pgo/%.bc: optimised/%.bc
	mkdir -p $(@D) && $(bin)/opt -passes=pgo-instr-gen,instrprof $< -o $@
pgo/edges: $(call bitcode,pgo) $(REFERENCE)
	$(CC) -r -Iupstream $(REFERENCE) -o pgo/reference.o
	$(bin)/clang -w -fprofile-generate $(NO_PASSES) pgo/reference.o $(filter %.bc,$^) -o $@
weighted/%.bc: optimised/%.bc pgo/edges.profdata
	mkdir -p $(@D) && $(bin)/opt -passes=pgo-instr-use \
		-pgo-test-profile-file=pgo/edges.profdata $< -o $@

%.profdata: % text
	LLVM_PROFILE_FILE=$*.profraw ./$* text
	$(bin)/llvm-profdata merge $*.profraw -o $@
