// SPDX-License-Identifier: MIT
#include "lib/base/caveats.h"
#include "tools/common/merge.h"
#include "tools/common/terminal.h"
#include "tools/stat/stat.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* Seldom, so as not to disturb the command. Its end wakes us at once. */
#define LONGEST_SLEEP_NS (250 * NS_PER_MS)
/* For processes that outlive the command, as a pipeline's do after Ctrl-C. */
#define GRACE_NS NS_PER_S
#define MAX_NAMED_PROCESSES 5

struct run {
	const struct arguments *args;
	struct output *output;
	struct launch launch;
	struct merge *merge;
	struct by_name threads;
	uint64_t start_ns;
	bool failed; /* we did, rather than the command */

	struct bctr_snapshot *printed; /* the latest interval */
	uint64_t n_printed;
	uint64_t due_ns; /* from the start */
};

static const struct bctr_snapshot_info *
info_of(const struct bctr_snapshot *dump)
{
	return bctr_snapshot_get_info(dump);
}

static enum status subtract_printed(struct run *run, struct bctr_snapshot *sum)
{
	if (run->printed && bctr_snapshot_subtract(sum, run->printed))
		return fail("%s", bctr_last_error());
	return STATUS_OK;
}

static enum status print_interval(struct run *run, uint64_t at_ns)
{
	struct output *output = run->output;
	FILE *out = output->stream;
	struct bctr_snapshot *sum;
	enum status status;

	if (merge_sum(run->merge, ++run->n_printed, BCTR_REASON_INTERVAL, &sum))
		return STATUS_FAILED;
	status = subtract_printed(run, sum) ?: output_begin(output);
	bctr_snapshot_free(run->printed);
	run->printed = sum;
	if (status)
		return status;
	if (output->options.format == BCTR_FORMAT_TEXT)
		fprintf(out, "%sat %.3f s, deltas over %.3f s%s\n",
			colour(out, COLOUR_BOLD), (double)at_ns / NS_PER_S,
			(double)info_of(sum)->interval_ns / NS_PER_S,
			colour(out, COLOUR_PLAIN));
	return output_dump(output, sum) ?: output_end(output);
}

/*
 * Only what has been written by now, as the command may write faster than we
 * read. An interval is printed at the first dump after it is due: printing on
 * our own clock would just miss each dump, and lag by a whole interval.
 */
static enum status take_dumps(struct run *run)
{
	uint64_t period = run->args->print_ns, at_ns;
	off_t end = launch_written(&run->launch);
	struct bctr_snapshot *dump;
	bool progressed = false;

	while (run->launch.offset < end &&
	       (dump = launch_receive(&run->launch))) {
		progressed |= info_of(dump)->reason != BCTR_REASON_WINDOW;
		if (merge_add(run->merge, dump))
			return STATUS_FAILED;
	}
	at_ns = now_ns() - run->start_ns;
	if (!period || !progressed || at_ns < run->due_ns || run->launch.ended)
		return STATUS_OK;
	run->due_ns = (at_ns / period + 1) * period;
	return print_interval(run, at_ns);
}

/* Returns how long the command itself took. */
static uint64_t follow(struct run *run, struct signals *signals)
{
	uint64_t sleep_ns =
		MIN(run->args->print_ns / 10 ?: UINT64_MAX, LONGEST_SLEEP_NS);

	for (;;) {
		signals_wait(signals, &run->launch, sleep_ns);
		reap_children(&run->launch);
		if (run->launch.ended)
			return now_ns() - run->start_ns;
		if (!run->failed && take_dumps(run)) {
			/* Nobody would see its counts, as after "| head". */
			run->failed = true;
			launch_signal(&run->launch, SIGTERM);
		}
	}
}

static void await_orphans(struct run *run, struct signals *signals)
{
	uint64_t deadline = now_ns() + GRACE_NS;

	while (reap_children(NULL)) {
		uint64_t now = now_ns();

		if (now >= deadline) {
			report("warning: %s left processes running; what they count from now on is missing",
			       run->launch.name);
			return;
		}
		signals_wait(signals, NULL, deadline - now);
	}
}

static enum status warn_if_unfinished(void *count,
				      const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = info_of(dump);
	uint64_t *n = count;

	if (info->reason != BCTR_REASON_EXIT && ++*n <= MAX_NAMED_PROCESSES)
		report("warning: process %d wrote no dump at exit, so its counts stop at %.3f s",
		       info->pid, (double)info->elapsed_ns / NS_PER_S);
	return STATUS_OK;
}

static void warn_of_gaps(const struct run *run)
{
	const struct launch *launch = &run->launch;
	uint64_t n = 0;

	merge_each(run->merge, warn_if_unfinished, &n);
	if (n > MAX_NAMED_PROCESSES)
		report("warning: nor did %" PRIu64 " more",
		       n - MAX_NAMED_PROCESSES);
	if (launch->offset < launch_written(launch))
		report("warning: the last dump is cut off, and is left out");
	if (launch->signal)
		report("%s was killed by signal %d (%s)", launch->name,
		       launch->signal, strsignal(launch->signal));
}

static enum status add_threads(void *threads, const struct bctr_snapshot *dump)
{
	return threads_add(threads, dump);
}

static enum status add_up(struct run *run, struct bctr_snapshot **sum)
{
	const struct launch *launch = &run->launch;
	bool cut_short;

	if (take_dumps(run))
		return STATUS_FAILED;
	if (!merge_counts(run->merge).processes) {
		launch_explain_silence(&run->launch);
		return STATUS_FAILED;
	}
	warn_of_gaps(run);
	cut_short = launch->signal || merge_counts(run->merge).running ||
		    launch->n_lost || launch->offset < launch_written(launch);
	if (merge_sum(run->merge, run->n_printed + 1, sum_reason(cut_short),
		      sum))
		return STATUS_FAILED;
	if (info_of(*sum)->refused)
		report("warning: " REFUSED_CAVEAT, info_of(*sum)->refused);
	if (run->output->options.format != BCTR_FORMAT_TEXT &&
	    subtract_printed(run, *sum))
		return STATUS_FAILED;
	return merge_each(run->merge, add_threads, &run->threads) ?:
		       threads_attach(&run->threads, *sum);
}

struct measurement measure(const struct arguments *args,
			   struct signals *signals, struct output *output)
{
	const struct launch_options options = {
		.argv = args->argv,
		.events = args->events,
		.filter = args->dumps.filter,
		.interval_ns = args->dumps.interval_ns,
		.threads = args->dumps.flags & BCTR_DUMP_THREADS,
		.blocked = &signals->original,
	};
	struct run run = { .args = args,
			   .output = output,
			   .due_ns = args->print_ns };
	const struct merge_options merging = { .windows = true,
					       .on_fold = add_threads,
					       .context = &run.threads };
	/* Those from a shell or an earlier run would pass for its orphans. */
	bool has_other_children = reap_children(NULL);
	struct measurement result = { 0 };

	run.merge = merge_new(&merging);
	run.start_ns = now_ns();
	result.status = run.merge ? launch_start(&run.launch, &options) :
				    STATUS_FAILED;
	if (result.status) {
		merge_free(run.merge);
		return result;
	}
	result.wall_ns = follow(&run, signals);
	if (!has_other_children)
		await_orphans(&run, signals);
	result.status = run.failed ? STATUS_FAILED : run.launch.status;
	if (run.failed || add_up(&run, &result.sum)) {
		bctr_snapshot_free(result.sum);
		result.sum = NULL;
		result.status = result.status ?: STATUS_FAILED;
	}
	result.processes = merge_counts(run.merge).processes;
	launch_close(&run.launch);
	bctr_snapshot_free(run.printed);
	merge_free(run.merge);
	threads_clear(&run.threads);
	return result;
}
