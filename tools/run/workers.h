/* SPDX-License-Identifier: MIT */
/* Runs a program on several threads, until all are done or time is up. */
#ifndef TOOLS_RUN_WORKERS_H
#define TOOLS_RUN_WORKERS_H

#include "tools/common/command.h"

#include <benchctr/jit.h>
#include <stdbool.h>

struct job {
	struct bctr_program *program;
	const char *memory; /* what each run starts with; NULL for zeros */
	uint64_t memory_size;
	uint64_t n_threads;
	uint64_t n_repeats;
	uint64_t timeout_ns; /* 0 for none */
};

/*
 * Prints each thread's last result if all succeed, and else reports why not.
 * If a thread cannot be stopped, the job fails and is `still_running`. The
 * caller must then free nothing of it, and leave by _exit().
 */
enum status run_job(const struct job *job, bool *still_running);

#endif
