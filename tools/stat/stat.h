/* SPDX-License-Identifier: MIT */
/* The parts of benchctr stat. Each reports its own failures. */
#ifndef TOOLS_STAT_STAT_H
#define TOOLS_STAT_STAT_H

#include "tools/common/command.h"
#include "tools/common/sum.h"
#include "tools/read/launch.h"

#include <benchctr/dump.h>

struct arguments {
	char **argv; /* the command */
	char *events, *filter; /* the caller frees them, after a failure too */
	uint64_t repeats;
	uint64_t print_ns; /* how often we print; 0 for only at the end */
	/* Output and format are ours; the rest is for the command's dumpers. */
	struct bctr_dump_options dumps;
};

enum status parse_arguments(struct arguments *args, int argc, char **argv);

/*
 * output.c. Where results go. A file is opened before the command runs, so that
 * a bad path wastes no run, but keeps its contents until there is something to
 * replace them.
 */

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

/*
 * signals.c. Signals and orphans. We outlive whatever ends the command, to
 * print what it counted and to remove its dumps.
 */

struct signals {
	sigset_t held;
	sigset_t original; /* the mask that the command gets */
	int dump_signal;
	int interrupt; /* the latest that asked us to end, or 0 */
};

/* For good: from here on, they arrive only through signals_wait(). */
void signals_hold(struct signals *signals, int dump_signal);

/*
 * Sleeps until a signal comes, a child ends, or the time is up. It passes the
 * signal on to `launch`, which may be NULL, and tells whether there was one.
 */
bool signals_wait(struct signals *signals, const struct launch *launch,
		  uint64_t timeout_ns);

/* Waits for those that have ended, and tells whether any child is left. */
bool reap_children(struct launch *launch);

/* measure.c. One run, from its start to the sum over its processes. */

struct measurement {
	/*
	 * For the caller to free. NULL if there is none, which has been
	 * explained. In text its deltas are totals; else they follow those of
	 * the intervals.
	 */
	struct bctr_snapshot *sum;
	uint64_t wall_ns;
	uint64_t processes;
	int status; /* to exit with; never 0 without a sum */
};

/* Prints intervals if asked to, and warns of counts that may be low. */
struct measurement measure(const struct arguments *args,
			   struct signals *signals, struct output *output);

/* threads.c. The view by thread, from the last dumps of all processes. */

/* Start with a zeroed table. Threads with the same tid and name are pooled. */
enum status threads_add(struct by_name *threads,
			const struct bctr_snapshot *dump);
enum status threads_attach(struct by_name *threads, struct bctr_snapshot *sum);
void threads_clear(struct by_name *threads);

#endif
