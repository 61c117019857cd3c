/* SPDX-License-Identifier: MIT */
/* The parts of benchctr stat. Each reports its own failures. */
#ifndef TOOLS_STAT_STAT_H
#define TOOLS_STAT_STAT_H

#include "tools/common/command.h"
#include "tools/common/sum.h"
#include "tools/read/launch.h"

#include <benchctr/dump.h>
#include <pthread.h>

struct arguments {
	char **argv; /* the command; with a pid it may be empty */
	uint64_t pid; /* to watch in place of the command, or 0 */
	char *events, *filter; /* the caller frees them, after a failure too */
	uint64_t repeats;
	enum bctr_rank by;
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
	enum bctr_rank by;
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
 * endings.c. How each process ended. Only its parent learns its status, so we
 * have that of the command and of orphans.
 */

struct endings {
	struct notes notes;
	struct child
		*children; /* ours, of which we lack the dump or the status */
	size_t n_children;
	bool failed; /* and reported */
};

/* These two come in either order. */
void endings_add_dump(struct endings *endings,
		      const struct bctr_snapshot *dump);
void endings_add_status(struct endings *endings, const siginfo_t *status,
			bool is_command);

/* Call it when the dumps of all that have been waited for are in. */
void endings_settle(struct endings *endings, bool is_last);
void endings_clear(struct endings *endings);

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
bool reap_children(struct launch *launch, struct endings *endings);

/* Times a child exactly, however busy we are when it ends. */
struct stopwatch {
	pid_t pid;
	pthread_t thread;
	bool has_thread;
	uint64_t end_ns;
};

void stopwatch_start(struct stopwatch *stopwatch, pid_t pid);

/* Once the child has ended: when that was. */
uint64_t stopwatch_stop(struct stopwatch *stopwatch);

/* measure.c. One run, from its start to the sum over its processes. */

struct measurement {
	/*
	 * For the caller to free. NULL if there is none, which has been
	 * explained. In text its deltas cover the whole run; else they follow
	 * those of the intervals.
	 */
	struct bctr_snapshot *sum;
	uint64_t wall_ns;
	uint64_t processes;
	int status; /* to exit with; never 0 without a sum */
};

/* Prints intervals if asked to, and warns of counts that may be low. */
struct measurement measure(const struct arguments *args,
			   struct signals *signals, struct output *output);

/* attach.c. Likewise with a pid, until its family or the command ends. */
struct measurement attach(const struct arguments *args, struct signals *signals,
			  struct output *output);

/* threads.c. The view by thread, from the last dumps of all processes. */

/* Start with a zeroed table. Threads with the same tid and name are pooled. */
enum status threads_add(struct by_name *threads,
			const struct bctr_snapshot *dump);
enum status threads_attach(struct by_name *threads, struct bctr_snapshot *sum);
void threads_clear(struct by_name *threads);

#endif
