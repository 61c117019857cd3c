// SPDX-License-Identifier: MIT
/* benchctr stat: runs the command as often as asked, and prints the result. */
#include "tools/common/formats.h"
#include "tools/common/terminal.h"
#include "tools/stat/spread.h"
#include "tools/stat/stat.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

struct repeats {
	const struct arguments *args;
	struct signals signals;
	struct output output;
	struct spread spread; /* only for a table of several runs */
	uint64_t done;
	uint64_t wall_ns; /* of those together */
};

static bool is_text(const struct repeats *repeats)
{
	return repeats->output.options.format == BCTR_FORMAT_TEXT;
}

static void begin_heading(const struct repeats *repeats)
{
	FILE *out = repeats->output.stream;

	fprintf(out, "%sbenchctr stat:", colour(out, COLOUR_BOLD));
	if (repeats->args->pid)
		fprintf(out, " pid %" PRIu64 "%s", repeats->args->pid,
			repeats->args->argv[0] ? ", during" : "");
	for (char **word = repeats->args->argv; *word; word++) {
		putc(' ', out);
		put_safe_text(out, *word);
	}
	fprintf(out, "%s\n", colour(out, COLOUR_PLAIN));
}

static enum status print_run(struct repeats *repeats,
			     const struct measurement *run)
{
	struct output *output = &repeats->output;

	if (is_text(repeats)) {
		if (output_begin(output))
			return STATUS_FAILED;
		begin_heading(repeats);
		fprintf(output->stream, "%" PRIu64 " %s, %.3f s\n",
			run->processes,
			run->processes == 1 ? "process" : "processes",
			run->wall_ns / 1e9);
	}
	return output_dump(output, run->sum) ?: output_end(output);
}

static enum status print_spread(struct repeats *repeats)
{
	const struct samples *wall_ns = &repeats->spread.wall_ns;
	double seconds;
	struct output *output = &repeats->output;

	if (spread_finish(&repeats->spread) || output_begin(output))
		return STATUS_FAILED;
	seconds = samples_median(wall_ns) / 1e9;
	begin_heading(repeats);
	if (wall_ns->n == 1)
		fprintf(output->stream, "1 run, %.3f s\n", seconds);
	else
		fprintf(output->stream,
			"%" PRIu64 " runs, %.3f s +- %.2f%% each\n", wall_ns->n,
			seconds, samples_percent(wall_ns));
	spread_print(&repeats->spread, output->stream,
		     output->options.max_rows);
	return output_end(output);
}

/*
 * Returns its width. The cursor stays at its end, so that what the command
 * prints follows it and covers none of it.
 */
static int show_progress(const struct repeats *repeats)
{
	uint64_t done = repeats->done, all = repeats->args->repeats;
	int width;

	if (all == 1 || repeats->args->print_ns || !isatty(STDERR_FILENO))
		return 0;
	width = fprintf(stderr, "[run %" PRIu64 " of %" PRIu64, done + 1, all);
	if (done)
		width += fprintf(
			stderr, ", %.0f s left",
			ceil(repeats->wall_ns / 1e9 / done * (all - done)));
	return width + fprintf(stderr, "] ");
}

static enum status add_to_spread(struct repeats *repeats,
				 const struct measurement *run)
{
	struct bctr_snapshot *ranking;
	enum status status =
		rank(run->sum, repeats->args->by, BCTR_RANK_STABLE, &ranking);

	status = status ?:
			  spread_add(&repeats->spread, ranking ?: run->sum,
				     run->wall_ns);
	bctr_snapshot_free(ranking);
	return status;
}

/* A run that failed or was cut short would spoil the mean of the others. */
static enum status record(struct repeats *repeats,
			  const struct measurement *run, bool is_sound)
{
	uint64_t all = repeats->args->repeats;

	if (!is_sound && all > 1 && (run->sum || repeats->done))
		report("stopped at run %" PRIu64 " of %" PRIu64 ", which %s%s",
		       repeats->done + 1, all,
		       repeats->signals.interrupt ? "was interrupted" :
						    "failed",
		       repeats->done ? " and is left out" : "");
	if (!run->sum || (!is_sound && repeats->done))
		return STATUS_OK;
	repeats->done++;
	repeats->wall_ns += run->wall_ns;
	if (is_sound && all > 1 && is_text(repeats))
		return add_to_spread(repeats, run);
	return print_run(repeats, run);
}

static bool is_interrupted(struct repeats *repeats)
{
	while (signals_wait(&repeats->signals, NULL, 0))
		continue;
	return repeats->signals.interrupt;
}

static int run_once(struct repeats *repeats)
{
	int progress = show_progress(repeats);
	struct measurement run = (repeats->args->pid ? attach : measure)(
		repeats->args, &repeats->signals, &repeats->output);
	bool interrupted = is_interrupted(repeats);
	enum status status;

	if (progress > 0)
		fprintf(stderr, "\r%*s\r", progress, "");
	status = record(repeats, &run, !run.status && !interrupted);
	bctr_snapshot_free(run.sum);
	if (!run.status && interrupted && repeats->args->repeats > 1)
		return STATUS_SIGNALLED + repeats->signals.interrupt;
	return run.status ?: (int)status;
}

static int run_all(const struct arguments *args)
{
	struct repeats repeats = { .args = args };
	off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	int status = output_open(&repeats.output, args);
	bool failed;

	if (status)
		return status;
	signals_hold(&repeats.signals, args->dumps.signal);
	while (!status && repeats.done < args->repeats) {
		/* Each run reads the same input, if that is a file. */
		if (repeats.done && input_start >= 0)
			lseek(STDIN_FILENO, input_start, SEEK_SET);
		status = run_once(&repeats);
	}
	failed = repeats.spread.wall_ns.n && print_spread(&repeats);
	failed |= output_close(&repeats.output);
	spread_clear(&repeats.spread);
	return status ?: failed ? STATUS_FAILED : STATUS_OK;
}

enum status command_stat(int argc, char **argv)
{
	struct arguments args;
	int status = parse_arguments(&args, argc, argv);

	if (!status)
		status = run_all(&args);
	free(args.events);
	free(args.filter);
	return status;
}
