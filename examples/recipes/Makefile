# SPDX-License-Identifier: MIT
# For scripts/runtime. The recipes for DynASM, LLVM and Rust are run by the
# checks that already have their tools.
DEBIAN_PACKAGES = libasmjit-dev
DEBIAN_SOURCE = pcre2

here := $(dir $(lastword $(MAKEFILE_LIST)))
RECIPES = interpreter sljit
ifeq ($(shell uname -m),x86_64)
RECIPES += asmjit_assembler asmjit_compiler
endif

FLAGS := -Wall -Wextra -Werror -pthread $(shell pkg-config --cflags --libs benchctr)
SLJIT = upstream/src/sljit

run-programs check-programs: $(RECIPES)

run: export BENCHCTR_FORMAT = text
run check: $(RECIPES)
	set -e; for name in $^; do echo "Recipe $$name"; ./$$name; done

%: $(here)%.c
	$(CC) -O2 -isystem $(SLJIT) -o $@ $^ $(FLAGS)
%: $(here)%.cc
	$(CXX) -DASMJIT_STATIC -o $@ $^ -lasmjit $(FLAGS)

sljit: sljitLir.o
sljitLir.o: $(SLJIT)/sljitLir.c
	$(CC) -DSLJIT_CONFIG_AUTO=1 -c $<

.PHONY: run check run-programs check-programs
