/* SPDX-License-Identifier: MIT */
/* After the load: runs and their profiles. Nothing here sees a unit. */
#ifndef LIB_JIT_RUN_RUN_H
#define LIB_JIT_RUN_RUN_H

#include "lib/jit/profiler.h"

uint64_t bctr_jit_begin_profiled_run(const struct bctr_program *program,
				     const struct run *run);
/* Takes what the beginning returned, and counts the abandoned frames. */
void bctr_jit_end_profiled_run(const struct bctr_program *program,
			       const struct run *run, uint64_t n_begun);

/* Returns false for want of memory. */
bool bctr_jit_read_calls(const struct bctr_program *program,
			 const struct counted_function *counted,
			 struct profiled_function *function);

#endif
