// SPDX-License-Identifier: MIT
/* benchctr stat: runs the command as often as asked, and prints the result. */
#include "tools/stat/spread.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define TEXT_SIZE 128

struct repeats {
	struct job job;
	struct spread spread; /* only for a table of several runs */
	struct versus versus;
	uint64_t done, all; /* with warm-up runs, and of both commands */
	uint64_t wall_ns; /* of those that are done */
};

/* A run's place in the plan. */
struct turn {
	enum side side;
	bool is_warmup;
	char number[TEXT_SIZE / 2]; /* as in "2 of 5" */
	const char *noun;
};

/* Old, new, new, old: neither goes first, and a drift falls on both alike. */
static struct turn next_turn(const struct repeats *repeats)
{
	const struct arguments *args = repeats->job.args;
	uint64_t round = repeats->done / (args->compares ? SIDES : 1);
	struct turn turn = {
		.side = args->compares ? (repeats->done + round) % SIDES : OLD,
		.is_warmup = round < args->warmups,
	};

	turn.noun = turn.is_warmup ? "warm-up run" : "run";
	snprintf(turn.number, sizeof(turn.number), "%" PRIu64 " of %" PRIu64,
		 round + 1 - (turn.is_warmup ? 0 : args->warmups),
		 turn.is_warmup ? args->warmups : args->repeats);
	return turn;
}

/*
 * Returns its width. The cursor stays at its end, so that what the command
 * prints follows it and covers none of it.
 */
static int show_progress(const struct repeats *repeats, const struct turn *turn)
{
	uint64_t done = repeats->done, all = repeats->all;
	int width;

	if (all == 1 || repeats->job.args->print_ns || !isatty(STDERR_FILENO))
		return 0;
	width = fprintf(stderr, "[%s %s", turn->noun, turn->number);
	if (done)
		width += fprintf(
			stderr, ", %.0f s left",
			ceil(repeats->wall_ns / 1e9 / done * (all - done)));
	return width + fprintf(stderr, "] ");
}

/* The interrupt is that of the repeats, or 0. */
static void explain(char why[TEXT_SIZE], const struct turn *turn,
		    const struct measurement *run, int interrupt)
{
	const char *when = turn->is_warmup ? ", in a warm-up run" : "";

	*why = '\0';
	if (run->signal)
		snprintf(why, TEXT_SIZE, "signal %d (%s)%s", run->signal,
			 strsignal(run->signal), when);
	else if (run->status)
		snprintf(why, TEXT_SIZE, "exit status %d%s", run->status, when);
	else if (interrupt)
		snprintf(why, TEXT_SIZE, "interrupted by signal %d (%s)%s",
			 interrupt, strsignal(interrupt), when);
}

/* A run that failed or was cut short would spoil the medians of the others. */
static enum status tabulate(struct repeats *repeats,
			    const struct measurement *run, const char *failure)
{
	struct spread *spread = &repeats->spread;

	if (*failure && spread->runs)
		return notes_add(&spread->notes, NOTE_FAILED, failure);
	if (*failure || repeats->job.args->repeats == 1)
		return put_run(&repeats->job, run);
	if (!spread_add(spread, &repeats->job, run))
		return STATUS_OK;
	/* It holds only part of this run. */
	spread->runs = 0;
	return STATUS_FAILED;
}

static enum status record(struct repeats *repeats, const struct turn *turn,
			  const struct measurement *run, const char *failure)
{
	struct job *job = &repeats->job;
	const struct arguments *args = job->args;

	if (!run->sum || (turn->is_warmup && !*failure))
		return STATUS_OK;
	if (!args->compares && args->dumps.format == BCTR_FORMAT_TEXT)
		return tabulate(repeats, run, failure);
	if (describe_run(job, args->commands[turn->side],
			 turn->is_warmup ? "" : turn->number, failure,
			 run->sum))
		return STATUS_FAILED;
	return args->compares ?
		       versus_add(&repeats->versus, turn->side, run->sum) :
		       put_run(job, run);
}

static int pending_interrupt(struct repeats *repeats)
{
	while (signals_wait(&repeats->job.signals, NULL, 0))
		continue;
	return repeats->all > 1 ? repeats->job.signals.interrupt : 0;
}

/* Our own failure must not look like the breach of a threshold. */
static int own_status(const struct arguments *args, int status)
{
	return args->compares && status == STATUS_FAILED ? STATUS_BAD_FILE :
							   status;
}

static int run_once(struct repeats *repeats)
{
	struct job *job = &repeats->job;
	const struct turn turn = next_turn(repeats);
	char *const *argv = job->args->commands[turn.side];
	int progress = show_progress(repeats, &turn);
	struct measurement run = job->args->pid ?
					 attach(job) :
					 measure(job, argv, turn.is_warmup);
	int interrupt = pending_interrupt(repeats);
	char failure[TEXT_SIZE];
	enum status status;
	bool is_ours;

	if (progress > 0)
		fprintf(stderr, "\r%*s\r", progress, "");
	explain(failure, &turn, &run, interrupt);
	if (*failure && repeats->all > 1 && (run.sum || repeats->done))
		report("stopped at %s %s, %s %s", turn.noun, turn.number,
		       !job->args->compares ? "which" :
		       turn.side == OLD	    ? "where the old command" :
					      "where the new command",
		       interrupt ? "was interrupted" : "failed");
	status = record(repeats, &turn, &run, failure);
	repeats->done++;
	repeats->wall_ns += run.cost.wall_ns;
	is_ours = !run.status || !run.sum;
	bctr_snapshot_free(run.sum);
	if (interrupt)
		return run.status ?: STATUS_SIGNALLED + interrupt;
	if (is_ours)
		return own_status(job->args, run.status ?: (int)status);
	/* The command's status must not pass for another of the gate's. */
	return has_threshold(&job->args->diff) ? STATUS_FAILED : run.status;
}

static int run_all(struct repeats *repeats)
{
	struct job *job = &repeats->job;
	int status = output_open(&job->output, job->args);
	bool failed;

	if (status)
		return own_status(job->args, status);
	while (!status && repeats->done < repeats->all)
		status = run_once(repeats);
	failed = repeats->spread.runs && spread_put(&repeats->spread, job);
	failed |= output_close(&job->output);
	spread_clear(&repeats->spread);
	return status ?: failed ? STATUS_FAILED : STATUS_OK;
}

static int run_job(struct repeats *repeats)
{
	struct job *job = &repeats->job;
	const struct arguments *args = job->args;
	int status;

	if (args->compares) {
		status = versus_open(&repeats->versus, args);
		return status ?:
				versus_finish(&repeats->versus, args,
					      run_all(repeats));
	}
	if (args->model) {
		job->model = model_open(args->model);
		if (!job->model)
			return STATUS_FAILED;
	}
	status = run_all(repeats);
	model_close(job->model);
	return status;
}

/* Or what we open would stand in for a closed stream, and swallow results. */
static void hold_closed_streams(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

static int run_with(const struct arguments *args)
{
	struct repeats repeats = {
		.job.args = args,
		.all = (args->warmups + args->repeats) *
		       (args->compares ? SIDES : 1),
	};
	struct job *job = &repeats.job;
	int status;

	hold_closed_streams();
	if (repeats.all > 1 && input_open(&job->input))
		return own_status(args, STATUS_FAILED);
	signals_hold(&job->signals, args->dumps.signal);
	if (!args->pid)
		spawner_open(&job->spawner);
	status = run_job(&repeats);
	spawner_close(&job->spawner);
	input_close(&job->input);
	return status ?: job->met_silence ? STATUS_FAILED : STATUS_OK;
}

enum status command_stat(int argc, char **argv)
{
	struct arguments args;
	int status = parse_arguments(&args, argc, argv);

	status = status ?: run_with(&args);
	clear_arguments(&args);
	return status;
}
