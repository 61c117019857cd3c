# SPDX-License-Identifier: MIT
# What the runtimes' Makefiles share. scripts/runtime runs each in a folder of
# its own, with the package DEBIAN_SOURCE unpacked in upstream/. It makes
# GOAL-programs quietly, and then GOAL.

here := $(dir $(abspath $(firstword $(MAKEFILE_LIST))))
insert_lines = $(here)../insert_lines.py
BENCHCTR_CFLAGS = $(shell pkg-config --cflags benchctr)
BENCHCTR_LIBS = $(shell pkg-config --libs benchctr)

run: run-programs
check: check-programs check-size
bench: bench-programs

# FIRST_RESULT names all that a runtime needs for its first useful result.
check-size:
	n=$$(wc -l <$(here)$(FIRST_RESULT)); echo "$(FIRST_RESULT): $$n lines of at most 40"; [ $$n -le 40 ]

.PHONY: run check bench run-programs check-programs bench-programs check-size
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules
export PYTHONDONTWRITEBYTECODE = 1
