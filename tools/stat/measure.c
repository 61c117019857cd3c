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
	struct launch launch;
	struct endings endings;
	uint64_t next_poll_ns;
	uint64_t n_unfinished;
	bool failed; /* we did, rather than the command */
};

static enum status take_dump(void *context, struct bctr_snapshot *dump)
{
	struct command *command = context;

	endings_add_dump(&command->endings, dump);
	return run_take(&command->run, dump);
}

static enum status collect(struct command *command, enum collection which)
{
	if (mailbox_collect(&command->launch.mailbox, which,
			    (struct taker){ take_dump, command }))
		return STATUS_FAILED;
	endings_settle(&command->endings, which == COLLECT_LAST);
	command->next_poll_ns = now_ns() + MAILBOX_POLL_NS;
	return command->endings.failed ? STATUS_FAILED : STATUS_OK;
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
	struct launch *launch = &command->launch;
	struct run *run = &command->run;
	/* While an interval is due, and waits for something to be counted. */
	uint64_t nap_ns = MIN(run->args->print_ns / 10, MAILBOX_POLL_NS);
	struct stopwatch stopwatch;

	stopwatch_start(&stopwatch, launch->pid);
	for (;;) {
		signals_wait(signals, launch,
			     run_time_left(run, MAILBOX_POLL_NS) ?: nap_ns);
		reap_children(launch, &command->endings);
		if (launch->ended)
			return stopwatch_stop(&stopwatch) - run->start_ns;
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

	while (reap_children(NULL, &command->endings)) {
		uint64_t now = now_ns();

		if (now >= deadline) {
			report("warning: %s left processes running; what they count from now on is missing",
			       command->launch.name);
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
	return notes_add_about(&command->endings.notes, BCTR_NOTE_MISSING,
			       info->pid, "went on past the last reading");
}

static enum status add_up(struct command *command, struct bctr_snapshot **sum)
{
	const struct launch *launch = &command->launch;
	struct run *run = &command->run;

	if (collect(command, COLLECT_LAST))
		return STATUS_FAILED;
	if (!merge_counts(run->merge).processes) {
		launch_explain_silence(launch);
		return STATUS_FAILED;
	}
	if (merge_each(run->merge, note_if_unfinished, command))
		return STATUS_FAILED;
	if (command->n_unfinished > MAX_NAMED_PROCESSES)
		report("warning: so do those of %" PRIu64 " more",
		       command->n_unfinished - MAX_NAMED_PROCESSES);
	if (launch->signal)
		report("%s was killed by signal %d (%s)", launch->name,
		       launch->signal, strsignal(launch->signal));
	return run_finish(run, launch->mailbox.n_lost, sum) ?:
		       notes_attach(&command->endings.notes, *sum);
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
	/* Those from a shell or an earlier run would pass for its orphans. */
	bool has_other_children = reap_children(NULL, NULL);
	struct measurement result = { 0 };
	struct command command = { 0 };

	result.status = run_open(&command.run, args, output);
	result.status = result.status ?:
					launch_start(&command.launch, &options);
	if (result.status) {
		run_close(&command.run);
		return result;
	}
	result.wall_ns = follow(&command, signals);
	if (!has_other_children)
		await_orphans(&command, signals);
	result.status = command.failed ? STATUS_FAILED : command.launch.status;
	if (command.failed || add_up(&command, &result.sum)) {
		bctr_snapshot_free(result.sum);
		result.sum = NULL;
		result.status = result.status ?: STATUS_FAILED;
	}
	result.processes = merge_true_processes(command.run.merge);
	launch_close(&command.launch);
	endings_clear(&command.endings);
	run_close(&command.run);
	return result;
}
