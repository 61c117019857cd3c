/* SPDX-License-Identifier: MIT */
/* Where `run` writes a profile. Failures are reported here. */
#ifndef TOOLS_RUN_PROFILE_H
#define TOOLS_RUN_PROFILE_H

#include "tools/common/flags.h"

#include <benchctr/jit.h>

struct profile_output {
	const char *path; /* "-" for standard output, NULL for standard error */
	FILE *stream;
};

flag_taker take_profile_mode;

/* Refuses an output that would overwrite `input`, which may be NULL. */
enum status protect_input(const struct profile_output *output,
			  const char *input);

/* Likewise for the file of dumps. Call this after the dump flags. */
enum status protect_dumps(const struct profile_output *output);

/* Before the run, so that none is wasted. A file keeps its contents so far. */
enum status open_profile(struct profile_output *output,
			 const struct bctr_program *program);

/* Replaces the contents, and closes the file. */
enum status write_profile(struct profile_output *output,
			  const struct bctr_program *program);

#endif
