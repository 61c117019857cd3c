/* SPDX-License-Identifier: MIT */
/*
 * Everyday C of other kinds than the examples, so that the JIT is not tuned to
 * those alone. These count nothing, and need 64 KiB of memory or more.
 */
#ifndef BENCH_PROGRAMS_LIST_H
#define BENCH_PROGRAMS_LIST_H

#include "examples/bpf/native/list.h"

extern const struct example programs[];
extern const size_t n_programs;

/* The JIT was not tuned on these. Move one to the others before you study it.
 */
extern const struct example untuned[];
extern const size_t n_untuned;

#endif
