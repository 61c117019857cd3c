// SPDX-License-Identifier: MIT
#include "tools/common/formats.h"
#include "tools/stat/stat.h"

#include <stdlib.h>
#include <string.h>

#define MAX_REPEATS 1000000

/* Of callbacks and events, which a killed process leaves as last sampled. */
#define DEFAULT_INTERVAL_NS 1000000000

static const char help[] =
	"Usage: benchctr stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"       benchctr stat [OPTION]... -p PID [[--] COMMAND [ARGUMENT]...]\n"
	"Runs a program that links benchctr, and prints its counters, summed over all of\n"
	"its processes, however they end.\n"
	"\n"
	"  -p, --pid PID        watch this process and its children instead, until Ctrl-C,\n"
	"                       or until they or COMMAND end; deltas are their growth\n"
	"  -e, --events LIST    count these too, such as instructions,cycles,task-clock\n"
	"  -r, --repeat N       run it N times, and give each mean and its spread\n"
	"  -I, --interval TIME  print as it goes, such as every 1s or 250ms\n"
	"  -o, --output FILE    write there, not to standard output\n"
	"  --format NAME        text, csv, json, prometheus or graal; the default goes\n"
	"                       by FILE's extension. csv and json hold each run's sum.\n"
	"  --filter GLOBS       take only these counters, such as 'gc/*,-gc/debug*'\n"
	"                       A cell is group/name[label]. Each one adds to the list.\n"
	"  --rows N             rows of each group in text, or all (default: 40)\n"
	"  --by WHAT            in place of the sums, rank by scope, cell, block or line\n"
	"  --by-thread          add the view by thread\n"
	"\n"
	"Exit status: the command's, or 128 plus the signal that killed it; 127 if it is\n"
	"not found, 126 if it cannot be run; 1 if it succeeds but gives no result; 2 for\n"
	"usage.\n"
	"\n"
	"Example:\n"
	"  benchctr stat -e task-clock -- ./runtime bench.js\n"
	"  benchctr stat -p 4242 sleep 10\n"
	"  benchctr stat -r 5 -o old.json -- ./runtime bench.js\n"
	"  benchctr stat -r 5 -o new.json -- ./runtime --inline bench.js\n"
	"  benchctr diff old.json new.json\n";

static enum status take_setting(const struct flag *flag, const char *value)
{
	if (!value[strspn(value, " \t")])
		return fail_usage("--%s needs a value", flag->name);
	if (bctr_dump_options_set(flag->to, flag->name, value))
		return fail_usage("--%s: %s", flag->name, bctr_last_error());
	return STATUS_OK;
}

/* The command inherits these, and its library complains of any that is bad. */
static void read_environment(struct bctr_dump_options *dumps)
{
	bctr_dump_options_set(dumps, "interval",
			      getenv("BENCHCTR_INTERVAL") ?: "");
	bctr_dump_options_set(dumps, "signal", getenv("BENCHCTR_SIGNAL") ?: "");
	bctr_dump_options_set(dumps, "threads",
			      getenv("BENCHCTR_THREADS") ?: "");
	bctr_dump_options_set(dumps, "rows", getenv("BENCHCTR_ROWS") ?: "");
}

static enum status settle(struct arguments *args)
{
	struct bctr_dump_options *dumps = &args->dumps;
	const char *overridden = getenv("BENCHCTR_OUTPUT");

	if (!dumps->output && overridden && overridden[0])
		report("stat does not write to BENCHCTR_OUTPUT; use -o FILE");
	dumps->output = dumps->output ?: "-";
	if (settle_format(dumps->output, BCTR_FORMAT_GRAAL, &dumps->format))
		return STATUS_USAGE;
	dumps->interval_ns = args->print_ns ?: dumps->interval_ns;
	if (dumps->format == BCTR_FORMAT_PROMETHEUS &&
	    (args->repeats > 1 || args->print_ns))
		return fail_usage(
			"prometheus holds one value for each counter, so -r and -I need another format");
	return STATUS_OK;
}

enum status parse_arguments(struct arguments *args, int argc, char **argv)
{
	const struct usage usage = { "stat", help, .flags_first = true };
	bool by_thread = false;
	const struct flag flags[] = {
		{ "events", take_events, &args->events, .letter = 'e' },
		{ "pid", take_count, &args->pid, .max = INT32_MAX,
		  .letter = 'p' },
		{ "repeat", take_count, &args->repeats, .max = MAX_REPEATS,
		  .letter = 'r' },
		{ "interval", take_time, &args->print_ns, .letter = 'I' },
		{ "output", take_setting, &args->dumps, .letter = 'o' },
		{ "format", take_format, &args->dumps.format,
		  .max = BCTR_FORMAT_GRAAL },
		{ "filter", take_filter, .to = &args->filter },
		{ "rows", take_setting, .to = &args->dumps },
		{ "by", take_rank, .to = &args->by },
		{ "by-thread", .given = &by_thread },
		{ 0 },
	};
	enum status status;

	*args = (struct arguments){
		.repeats = 1,
		.dumps.size = sizeof(args->dumps),
		.dumps.interval_ns = DEFAULT_INTERVAL_NS,
	};
	read_environment(&args->dumps);
	status = parse_flags(&usage, flags, argc, argv);
	if (!status && args->filter)
		status = take_setting(&(struct flag){ "filter",
						      .to = &args->dumps },
				      args->filter);
	if (status)
		return status;
	if (by_thread)
		args->dumps.flags |= BCTR_DUMP_THREADS;
	if (args->pid && args->repeats > 1)
		return fail_usage(
			"-r repeats a command, so it does not go with -p");
	if (optind == argc && !args->pid)
		return fail_usage(
			"stat needs a command to run, or -p PID; see benchctr stat --help");
	args->argv = argv + optind;
	return settle(args) ?:
			      check_rank(args->by, args->dumps.format, by_thread);
}
