// SPDX-License-Identifier: MIT
/* benchctr stat -p PID */
#include "tools/stat/run.h"

#include <sys/param.h>

/* A process with no store takes its counts with it, so it is read often. */
#define READING_NS (100 * NS_PER_MS)
/* However many counters there are, it sleeps this many times as long. */
#define REST_FACTOR 20

struct watch {
	struct run run;
	struct family family;
	struct meter meter;
};

static enum status follow(struct watch *watch, struct launch *launch,
			  struct signals *signals)
{
	struct family *family = &watch->family;
	struct run *run = &watch->run;
	uint64_t rest_ns = READING_NS, start_ns;
	enum status status = STATUS_OK;

	while (!status && family->n_members) {
		bool is_over;

		signals_wait(signals, launch, run_time_left(run, rest_ns));
		is_over = signals->interrupt || (launch && launch_poll(launch));
		start_ns = now_ns();
		status = family_read(family) ?:
					       meter_read(&watch->meter, family);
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
static int follow_during_command(struct watch *watch, struct signals *signals)
{
	const struct launch_options options = {
		.argv = watch->run.args->commands[0],
		.unwatched = true,
		.blocked = &signals->original
	};
	struct launch launch;
	int status = launch_start(&launch, &options);

	if (status)
		return status;
	status = follow(watch, &launch, signals);
	if (!launch_poll(&launch))
		launch_signal(&launch, SIGTERM);
	launch_close(&launch);
	return status;
}

/* As totals are, the stored times are since each process's start. */
static enum status store_cost(const struct cost *cost,
			      struct bctr_snapshot **sum)
{
	struct bctr_snapshot_info info = *bctr_snapshot_get_info(*sum);

	info.cpu_ns = cost->cpu_ns;
	info.peak_bytes = cost->peak_bytes;
	return outside_status(replace_info(sum, &info));
}

struct measurement attach(struct job *job)
{
	const struct arguments *args = job->args;
	struct measurement result = { .status = STATUS_FAILED };
	struct watch watch = { .family = {
				       .pid = args->pid,
				       .filter = args->filters_late ?
							 NULL :
							 args->filter,
				       .threads = args->dumps.flags &
						  BCTR_DUMP_THREADS,
				       .to = { run_take, &watch.run },
			       } };
	struct run *run = &watch.run;
	uint64_t before_ns = 0;

	if (!run_open(run, args, &job->output) && !family_open(&watch.family) &&
	    !events_open(&run->events, args->events, &watch.family) &&
	    !meter_read(&watch.meter, &watch.family) &&
	    !run_set_baseline(run)) {
		before_ns = watch.meter.cost.cpu_ns;
		result.status =
			args->commands[0][0] ?
				follow_during_command(&watch, &job->signals) :
				(int)follow(&watch, NULL, &job->signals);
	}
	result.cost = watch.meter.cost;
	result.cost.cpu_ns -= before_ns;
	result.cost.wall_ns = now_ns() - run->start_ns;
	if (!result.status) {
		result.status =
			run_finish(run, false, &result.sum) ?:
				store_cost(&watch.meter.cost, &result.sum);
		result.processes = merge_true_processes(run->merge);
	}
	if (result.status) {
		bctr_snapshot_free(result.sum);
		result.sum = NULL;
	}
	meter_clear(&watch.meter);
	family_close(&watch.family);
	run_close(run);
	return result;
}
