/* SPDX-License-Identifier: MIT */
/*
 * Where results go. A file is opened before the command runs, so that a bad
 * path wastes no run, but keeps its contents until there is something to
 * replace them.
 */
#ifndef TOOLS_STAT_OUTPUT_H
#define TOOLS_STAT_OUTPUT_H

#include "tools/stat/flags.h"

struct output {
	const char *name;
	FILE *stream;
	struct bctr_write_options options;
	bool created;
	bool written;
	bool failed;
};

enum status output_open(struct output *output, const struct arguments *args);

/* Write to output->stream only between these two. */
enum status output_begin(struct output *output);
enum status output_end(struct output *output);

/* Between those, too. In text it has no heading, which is the caller's. */
enum status output_dump(struct output *output, const struct bctr_snapshot *sum);

enum status output_close(struct output *output);

#endif
