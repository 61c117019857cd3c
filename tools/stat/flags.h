/* SPDX-License-Identifier: MIT */
/* What the flags of benchctr stat ask for. */
#ifndef TOOLS_STAT_FLAGS_H
#define TOOLS_STAT_FLAGS_H

#include "tools/common/command.h"

#include <benchctr/dump.h>
#include <stdbool.h>

struct arguments {
	char **argv; /* the command */
	char *events, *filter; /* the caller frees them, after a failure too */
	uint64_t repeats;
	uint64_t print_ns; /* how often we print; 0 for only at the end */
	/* Output and format are ours; the rest is for the command's dumpers. */
	struct bctr_dump_options dumps;
};

enum status parse_arguments(struct arguments *args, int argc, char **argv);

#endif
