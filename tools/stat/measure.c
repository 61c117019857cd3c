// SPDX-License-Identifier: MIT
#include "tools/stat/run.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* For processes that outlive the command, as a pipeline's do after Ctrl-C. */
#define GRACE_NS NS_PER_S
#define MAX_NAMED_PROCESSES 5

struct command {
	struct run run;
	struct brood brood;
	uint64_t next_poll_ns;
	uint64_t n_unfinished;
	bool failed; /* we did, rather than the command */
};

static enum status take_dump(void *context, struct bctr_snapshot *dump)
{
	struct command *command = context;

	endings_add_dump(&command->brood.endings, dump);
	return run_take(&command->run, dump);
}

static enum status collect(struct command *command, enum collection which)
{
	if (mailbox_collect(&command->brood.launch.mailbox, which,
			    (struct taker){ take_dump, command }))
		return STATUS_FAILED;
	endings_settle(&command->brood.endings, which == COLLECT_LAST);
	command->next_poll_ns = now_ns() + MAILBOX_POLL_NS;
	return command->brood.endings.failed ? STATUS_FAILED : STATUS_OK;
}

/* Processes that still run are read only for an interval. */
static enum status poll_mailbox(struct command *command)
{
	if (!run_time_left(&command->run, 1))
		return collect(command, COLLECT_ALL) ?:
			       run_print_interval(&command->run);
	if (now_ns() >= command->next_poll_ns)
		return collect(command, COLLECT_ENDED);
	return STATUS_OK;
}

/* Returns how long the command itself took. */
static uint64_t follow(struct command *command, struct signals *signals)
{
	struct launch *launch = &command->brood.launch;
	struct run *run = &command->run;
	/* While an interval is due, and waits for something to be counted. */
	uint64_t nap_ns = MIN(run->args->print_ns / 10, MAILBOX_POLL_NS);
	struct proc_entry entry = { 0 };
	struct stopwatch stopwatch;

	stopwatch_start(&stopwatch, launch->pid);
	proc_read(launch->pid, &entry);
	command->brood.start = entry.start;
	for (;;) {
		signals_wait(signals, launch,
			     run_time_left(run, MAILBOX_POLL_NS) ?: nap_ns);
		reap_children(&command->brood);
		if (launch->ended)
			return stopwatch_stop(&stopwatch) - launch->start_ns;
		if (!command->failed && poll_mailbox(command)) {
			/* Nobody would see its counts, as after "| head". */
			command->failed = true;
			launch_signal(launch, SIGTERM);
		}
	}
}

static void await_orphans(struct command *command, struct signals *signals)
{
	uint64_t deadline = now_ns() + GRACE_NS;

	while (reap_children(&command->brood)) {
		uint64_t now = now_ns();

		if (now >= deadline) {
			report("warning: %s left processes running; what they count from now on is missing",
			       command->brood.launch.name);
			return;
		}
		signals_wait(signals, NULL, deadline - now);
	}
}

static enum status note_if_unfinished(void *context,
				      const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct command *command = context;

	if (is_exit(dump))
		return STATUS_OK;
	if (++command->n_unfinished <= MAX_NAMED_PROCESSES)
		report("warning: process %d still runs, or left neither a store nor a dump at exit, so its counts stop at %.3f s",
		       info->pid, (double)info->elapsed_ns / NS_PER_S);
	return notes_add_about(&command->brood.endings.notes, BCTR_NOTE_MISSING,
			       info->pid, "went on past the last reading");
}

/* It still has its times, but no threshold may pass it. */
static enum status note_silence(struct job *job, struct brood *brood)
{
	if (!job->met_silence)
		launch_explain_silence(&brood->launch);
	job->met_silence = true;
	return notes_add(&brood->endings.notes, BCTR_NOTE_MISSING,
			 "no process left any counts");
}

static enum status add_up(struct job *job, struct command *command,
			  struct bctr_snapshot **sum)
{
	const struct launch *launch = &command->brood.launch;
	struct run *run = &command->run;

	if (collect(command, COLLECT_LAST) ||
	    merge_each(run->merge, note_if_unfinished, command))
		return STATUS_FAILED;
	if (command->n_unfinished > MAX_NAMED_PROCESSES)
		report("warning: so do those of %" PRIu64 " more",
		       command->n_unfinished - MAX_NAMED_PROCESSES);
	if (!merge_counts(run->merge).processes) {
		/* Counts that we lost are our failure, and no result. */
		if (launch->mailbox.n_lost ||
		    note_silence(job, &command->brood))
			return STATUS_FAILED;
	} else if (launch->signal) {
		report("%s was killed by signal %d (%s)", launch->name,
		       launch->signal, strsignal(launch->signal));
	}
	return run_finish(run, launch->mailbox.n_lost, sum) ?:
		       notes_attach(&command->brood.endings.notes, *sum);
}

/* The sum knows only of processes that counted, and since they did. */
static enum status store_cost(struct measurement *result, uint64_t end_ms)
{
	struct bctr_snapshot_info info = *bctr_snapshot_get_info(result->sum);
	uint64_t time_ms = MAX(info.time_ms, end_ms);
	uint64_t since_ns =
		info.interval_ns + (time_ms - info.time_ms) * NS_PER_MS;
	const struct cost *cost = &result->cost;

	info.interval_ns = info.interval_ns < info.elapsed_ns ?
				   MIN(since_ns, cost->wall_ns) :
				   cost->wall_ns;
	info.time_ms = time_ms;
	info.elapsed_ns = cost->wall_ns;
	info.cpu_ns = cost->cpu_ns;
	info.peak_bytes = cost->peak_bytes;
	return outside_status(replace_info(&result->sum, &info));
}

static int start(struct job *job, struct launch *launch, char *const *argv)
{
	const struct arguments *args = job->args;
	struct launch_options options = {
		.argv = argv,
		.events = args->events,
		.filter = args->filters_late ? "" : args->filter,
		.interval_ns = args->dumps.interval_ns,
		.threads = args->dumps.flags & BCTR_DUMP_THREADS,
		.blocked = &job->signals.original,
		.spawner = &job->spawner,
	};
	int status = input_begin(&job->input, &options.input);

	if (status)
		return status;
	status = launch_start(launch, &options);
	if (status)
		input_end(&job->input);
	return status;
}

struct measurement measure(struct job *job, char *const *argv, bool is_warmup)
{
	/* Those from a shell or an earlier run would pass for its orphans. */
	bool has_other_children = reap_children(NULL);
	struct measurement result = { 0 };
	struct command command = { 0 };
	struct brood *brood = &command.brood;
	uint64_t end_ms;

	result.status = run_open(&command.run, job->args, &job->output);
	result.status = result.status ?: start(job, &brood->launch, argv);
	if (result.status) {
		run_close(&command.run);
		return result;
	}
	if (is_warmup)
		command.run.due_ns = 0;
	brood->cost.wall_ns = follow(&command, &job->signals);
	end_ms = clock_ms(CLOCK_REALTIME);
	if (!has_other_children)
		await_orphans(&command, &job->signals);
	command.failed |= input_end(&job->input);
	result.status = command.failed ? STATUS_FAILED : brood->launch.status;
	result.signal = brood->launch.signal;
	result.cost = brood->cost;
	command.failed = command.failed || add_up(job, &command, &result.sum);
	result.processes = merge_true_processes(command.run.merge);
	launch_close(&brood->launch);
	endings_clear(&brood->endings);
	run_close(&command.run);
	if (command.failed || store_cost(&result, end_ms)) {
		bctr_snapshot_free(result.sum);
		result.sum = NULL;
		result.status = result.status ?: STATUS_FAILED;
	}
	return result;
}
