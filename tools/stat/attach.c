// SPDX-License-Identifier: MIT
/* benchctr stat -p PID */
#include "tools/stat/run.h"

#include <stdlib.h>
#include <sys/param.h>

/* A process with no store takes its counts with it, so it is read often. */
#define READING_NS (100 * NS_PER_MS)
/* However many counters there are, it sleeps this many times as long. */
#define REST_FACTOR 20

static enum status follow(struct run *run, struct family *family,
			  struct launch *launch, struct signals *signals)
{
	uint64_t rest_ns = READING_NS, start_ns;
	enum status status = STATUS_OK;

	while (!status && family->n_members) {
		bool is_over;

		signals_wait(signals, launch, run_time_left(run, rest_ns));
		is_over = signals->interrupt || (launch && launch_poll(launch));
		start_ns = now_ns();
		status = family_read(family);
		if (is_over || !family->n_members)
			break;
		rest_ns = MAX(READING_NS, REST_FACTOR * (now_ns() - start_ns));
		/*
		 * Or a family in which none counts would leave one due for
		 * good.
		 */
		run->progressed = true;
		status = status ?: run_print_interval(run);
	}
	return status;
}

/* The command only says for how long, as for perf stat. */
static int follow_during_command(struct run *run, struct family *family,
				 struct signals *signals)
{
	const struct launch_options options = { .argv = run->args->argv,
						.unwatched = true,
						.blocked = &signals->original };
	struct launch launch;
	int status = launch_start(&launch, &options);

	if (status)
		return status;
	status = follow(run, family, &launch, signals);
	if (!launch_poll(&launch))
		launch_signal(&launch, SIGTERM);
	launch_close(&launch);
	return status;
}

struct measurement attach(const struct arguments *args, struct signals *signals,
			  struct output *output)
{
	struct measurement result = { 0 };
	struct run run;
	struct family family = {
		.pid = args->pid,
		.filter = args->filter ?: getenv("BENCHCTR_FILTER"),
		.threads = args->dumps.flags & BCTR_DUMP_THREADS,
		.to = { run_take, &run },
	};

	if (run_open(&run, args, output) || family_open(&family) ||
	    events_open(&run.events, args->events, &family) ||
	    run_set_baseline(&run))
		result.status = STATUS_FAILED;
	else if (args->argv[0])
		result.status = follow_during_command(&run, &family, signals);
	else
		result.status = follow(&run, &family, NULL, signals);
	result.wall_ns = now_ns() - run.start_ns;
	if (!result.status) {
		result.status = run_finish(&run, false, &result.sum);
		result.processes = merge_true_processes(run.merge);
	}
	if (result.status) {
		bctr_snapshot_free(result.sum);
		result.sum = NULL;
	}
	family_close(&family);
	run_close(&run);
	return result;
}
