/* SPDX-License-Identifier: MIT */
/* The parts of benchctr stat. Each reports its own failures. */
#ifndef TOOLS_STAT_STAT_H
#define TOOLS_STAT_STAT_H

#include "tools/common/sum.h"
#include "tools/diff/compare.h"
#include "tools/model/values.h"
#include "tools/read/family.h"
#include "tools/read/spawn.h"
#include "tools/stat/input.h"

#include <benchctr/counter.h>
#include <benchctr/dump.h>
#include <pthread.h>

struct arguments {
	/* With a pid the first may be empty. The second is for --compare. */
	char **commands[SIDES];
	uint64_t pid; /* to watch in place of the command, or 0 */
	char *events, *filter;
	const char *name, *tags[MAX_TAGS + 1];
	const char *model;
	uint64_t warmups, repeats;
	enum bctr_rank by;
	uint64_t print_ns; /* how often we print; 0 for only at the end */
	bool appends, compares;
	struct diff_options diff;
	/* Shares and models need what the filter drops, so then we apply it. */
	bool filters_late;
	/* Output and format are ours; the rest is for the command's dumpers. */
	struct bctr_dump_options dumps;
};

/* Clear them after a failure too. */
enum status parse_arguments(struct arguments *args, int argc, char **argv);
void clear_arguments(struct arguments *args);

/* labels.c. The command, the name and the tags. */

flag_taker take_name, take_tag;

/*
 * As a shell would take it, whatever its bytes, and fit for a note. One that is
 * too long ends in a hash of the whole.
 */
#define COMMAND_SIZE (BCTR_MAX_NAME + 1)
void quote_command(char text[COMMAND_SIZE], char *const *argv);

enum status labels_attach(const struct arguments *args, char *const *argv,
			  struct bctr_snapshot *run);
void labels_print(const struct arguments *args, FILE *out);

/*
 * output.c. Where results go. A file is opened before the command runs, so that
 * a bad path wastes no run, but keeps its contents until there is something to
 * replace them.
 */

struct output {
	const char *name;
	FILE *stream;
	struct bctr_write_options options;
	const struct arguments *args;
	bool appends;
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

/* NULL if the filter is. The caller frees it, after a failure too. */
enum status filtered_copy(const struct bctr_snapshot *sum, const char *filter,
			  struct bctr_snapshot **copy);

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

/* cost.c. What a run took. */

struct cost {
	uint64_t wall_ns;
	uint64_t cpu_ns; /* of all its processes */
	uint64_t peak_bytes; /* of the largest */
};

void cost_add(struct cost *cost, const struct rusage *usage);

/* Follows that of processes that are not our children. Start with zeros. */
struct meter {
	struct metered *processes;
	size_t n;
	uint64_t gone_ns; /* of ended ones that no other inherits */
	struct cost cost; /* since they began, with no wall time */
};

enum status meter_read(struct meter *meter, const struct family *family);
void meter_clear(struct meter *meter);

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

/* Where the children of one run are accounted for. */
struct brood {
	struct launch launch;
	struct endings endings;
	struct cost cost;
	uint64_t start; /* in ticks; an older child is not of it */
};

/* Waits for those that have ended, and tells whether any child is left. */
bool reap_children(struct brood *brood);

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

/* What all runs share. */
struct job {
	const struct arguments *args;
	struct signals signals;
	struct spawner spawner;
	struct input input;
	struct output output;
	struct model *model; /* or NULL */
	bool met_silence; /* a run left no counts, which has been explained */
};

/* measure.c. One run, from its start to the sum over its processes. */

struct measurement {
	/*
	 * For the caller to free. NULL if there is none, which has been
	 * explained. In text its deltas cover the whole run; else they follow
	 * those of the intervals.
	 */
	struct bctr_snapshot *sum;
	struct cost cost;
	uint64_t processes; /* that counted */
	int status; /* to exit with; never 0 without a sum */
	int signal; /* that killed the command, or 0 */
};

/* Prints intervals if asked to, and warns of counts that may be low. */
struct measurement measure(struct job *job, char *const *argv, bool is_warmup);

/* attach.c. Likewise with a pid, until its family or the command ends. */
struct measurement attach(struct job *job);

/* single.c. One run on its own: a table, or a dump for programs. */

enum status put_run(struct job *job, const struct measurement *run);

/* For programs: which run it is, and why it failed. The texts may be "". */
enum status describe_run(struct job *job, char *const *argv, const char *repeat,
			 const char *failure, struct bctr_snapshot *run);

/* versus.c. Two commands, as benchctr diff would compare their runs. */

/* Start with zeros. */
struct versus {
	struct diff *diff;
	char names[SIDES][COMMAND_SIZE];
	bool has_runs[SIDES];
};

enum status versus_open(struct versus *versus, const struct arguments *args);
enum status versus_add(struct versus *versus, enum side side,
		       const struct bctr_snapshot *run);

/* `status` is that of the runs. It writes the table, and gives our own. */
int versus_finish(struct versus *versus, const struct arguments *args,
		  int status);

/* threads.c. The view by thread, from the last dumps of all processes. */

/* Start with a zeroed table. Threads with the same tid and name are pooled. */
enum status threads_add(struct by_name *threads,
			const struct bctr_snapshot *dump);
enum status threads_attach(struct by_name *threads, struct bctr_snapshot *sum);
void threads_clear(struct by_name *threads);

#endif
