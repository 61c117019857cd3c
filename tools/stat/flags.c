// SPDX-License-Identifier: MIT
#include "tools/common/formats.h"
#include "tools/stat/stat.h"

#include <stdlib.h>
#include <string.h>

#define MAX_REPEATS 1000000

/* Of callbacks and events, which a killed process leaves as last sampled. */
#define DEFAULT_INTERVAL_NS 1000000000

#define SEPARATOR ":::"
#define DEFAULT_COMPARED_REPEATS 10

static const char help[] =
	"Usage: benchctr stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"       benchctr stat [OPTION]... --compare [--] OLD... " SEPARATOR
	" NEW...\n"
	"       benchctr stat [OPTION]... -p PID [[--] COMMAND [ARGUMENT]...]\n"
	"Runs a program that links benchctr, and prints its time, its memory and its\n"
	"counters, summed over all of its processes, however they end.\n"
	"\n"
	"  -p, --pid PID        watch this process and its children instead, until Ctrl-C,\n"
	"                       or until they or COMMAND end; deltas are their growth\n"
	"  -e, --events LIST    count these too, such as instructions,cycles,task-clock\n"
	"  -r, --repeat N       run it N times on the same input, and give each median\n"
	"                       and its spread\n"
	"  -w, --warmup N       first run it N times, and leave those out\n"
	"  -I, --interval TIME  print as it goes, such as every 1s or 250ms\n"
	"  --model FILE         show a cost model's values too, such as a hit rate\n"
	"  --name NAME          the benchmark's name, by which diff matches runs\n"
	"  --tag PAIR           record KEY=VALUE with each run, such as commit=4f2a\n"
	"  -o, --output FILE    write there, not to standard output\n"
	"  --append             add to FILE, to gather several benchmarks in it\n"
	"  --format NAME        text, csv, json, prometheus or graal; the default goes\n"
	"                       by FILE's extension. csv and json hold each run's sum.\n"
	"  --filter GLOBS       take only these counters, such as 'gc/*,-gc/debug*'\n"
	"                       A cell is group/name[label]. Each one adds to the list.\n"
	"  --rows N             rows of each group in text, or all (default: 40)\n"
	"  --by WHAT            in place of the sums, rank by scope, cell, block or line\n"
	"  --by-thread          add the view by thread\n"
	"\n"
	"  --compare            run two commands in turn, 10 times each unless -r is\n"
	"                       given, and write what diff would, in its formats. With it:\n"
	"  --all                list unchanged numbers too\n" DIFF_FLAGS_HELP
	"\n"
	"Exit status: the command's, or 128 plus the signal that killed it; 127 if it is\n"
	"not found, 126 if it cannot be run; 1 if it succeeds but leaves no counts; 2 for\n"
	"usage. With --threshold, that of diff.\n"
	"\n"
	"Example:\n"
	"  benchctr stat -e task-clock -- ./runtime bench.js\n"
	"  benchctr stat -p 4242 sleep 10\n"
	"  benchctr stat -w 1 -r 10 --name fib --append -o new.json -- ./runtime fib.js\n"
	"  benchctr stat --compare --threshold 2% -- ./old fib.js " SEPARATOR
	" ./new fib.js\n";

static enum status take_warmups(const struct flag *flag, const char *value)
{
	*(uint64_t *)flag->to = 0;
	return strcmp(value, "0") ? take_count(flag, value) : STATUS_OK;
}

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

static enum status split_commands(struct arguments *args)
{
	char **words = args->commands[OLD], **separator = NULL;
	size_t n = 0;

	for (char **word = words; *word; word++)
		if (!strcmp(*word, SEPARATOR)) {
			separator = word;
			n++;
		}
	if (n != 1 || separator == words || !separator[1])
		return fail_usage(
			"--compare takes two commands, with one " SEPARATOR
			" between them");
	*separator = NULL;
	args->commands[NEW] = separator + 1;
	return STATUS_OK;
}

static enum status settle_comparison(struct arguments *args, const char *format,
				     bool by_thread)
{
	const struct flag flag = { "format", .to = &args->dumps.format };
	const char *refused = args->pid	     ? "-p" :
			      args->print_ns ? "-I" :
			      args->appends  ? "--append" :
			      by_thread	     ? "--by-thread" :
					       NULL;

	if (refused)
		return fail_usage("%s does not go with --compare", refused);
	if (format && take_diff_format(&flag, format))
		return STATUS_USAGE;
	args->repeats = args->repeats ?: DEFAULT_COMPARED_REPEATS;
	args->filters_late = true;
	args->diff.filter = args->filter;
	args->diff.model = args->model;
	args->diff.by = args->by;
	return split_commands(args)		       ?:
		       diff_check_options(&args->diff) ?:
		       settle_diff_format(args->dumps.output,
					  &args->dumps.format);
}

static enum status settle_runs(struct arguments *args, const char *format,
			       bool by_thread)
{
	struct bctr_dump_options *dumps = &args->dumps;
	const struct flag flag = { "format", .to = &dumps->format,
				   .max = BCTR_FORMAT_GRAAL };

	if (has_threshold(&args->diff) || args->diff.show_same)
		return fail_usage("--threshold and --all need --compare");
	if (diff_check_options(&args->diff) ||
	    (format && take_format(&flag, format)) ||
	    settle_format(dumps->output, BCTR_FORMAT_GRAAL, &dumps->format))
		return STATUS_USAGE;
	args->repeats = args->repeats ?: 1;
	args->filters_late = args->model || dumps->format == BCTR_FORMAT_TEXT;
	if (args->pid && (args->repeats > 1 || args->warmups))
		return fail_usage(
			"-r and -w repeat a command, so they do not go with -p");
	if (dumps->format == BCTR_FORMAT_PROMETHEUS &&
	    (args->repeats > 1 || args->print_ns || args->appends))
		return fail_usage(
			"prometheus holds one value for each counter, so -r, -I and --append need another format");
	if (args->model && dumps->format > BCTR_FORMAT_JSON)
		return fail_usage("--model needs text, csv or json");
	return check_rank(args->by, dumps->format, by_thread);
}

static enum status settle(struct arguments *args, const char *format,
			  bool by_thread)
{
	const struct flag flag = { "filter", .to = &args->filter };
	struct bctr_dump_options *dumps = &args->dumps;
	const char *overridden = getenv("BENCHCTR_OUTPUT");
	const char *filter = getenv("BENCHCTR_FILTER");

	if (!args->commands[0][0] && !args->pid)
		return fail_usage(
			"stat needs a command to run, or -p PID; see benchctr stat --help");
	if (args->appends && !dumps->output)
		return fail_usage("--append needs -o FILE");
	if (args->filter && !args->filter[strspn(args->filter, " \t")])
		return fail_usage("--filter needs a value");
	if (!args->filter && filter && filter[0] && take_filter(&flag, filter))
		return STATUS_USAGE;
	if (!dumps->output && overridden && overridden[0])
		report("stat does not write to BENCHCTR_OUTPUT; use -o FILE");
	dumps->output = dumps->output ?: "-";
	dumps->interval_ns = args->print_ns ?: dumps->interval_ns;
	if (by_thread)
		dumps->flags |= BCTR_DUMP_THREADS;
	return (args->compares ? settle_comparison : settle_runs)(args, format,
								  by_thread);
}

enum status parse_arguments(struct arguments *args, int argc, char **argv)
{
	const struct usage usage = { "stat", help, .flags_first = true };
	const char *format = NULL;
	bool by_thread = false;
	const struct flag flags[] = {
		{ "events", take_events, &args->events, .letter = 'e' },
		{ "pid", take_count, &args->pid, .max = INT32_MAX,
		  .letter = 'p' },
		{ "repeat", take_count, &args->repeats, .max = MAX_REPEATS,
		  .letter = 'r' },
		{ "warmup", take_warmups, &args->warmups, .max = MAX_REPEATS,
		  .letter = 'w' },
		{ "interval", take_time, &args->print_ns, .letter = 'I' },
		{ "model", take_text, .to = &args->model },
		{ "name", take_name, .to = &args->name },
		{ "tag", take_tag, .to = args->tags },
		{ "output", take_setting, &args->dumps, .letter = 'o' },
		{ "append", .given = &args->appends },
		{ "format", take_text, .to = &format },
		{ "filter", take_filter, .to = &args->filter },
		{ "rows", take_setting, .to = &args->dumps },
		{ "by", take_rank, .to = &args->by },
		{ "by-thread", .given = &by_thread },
		{ "compare", .given = &args->compares },
		{ "all", .given = &args->diff.show_same },
		DIFF_FLAGS(&args->diff),
		{ 0 },
	};
	enum status status;

	*args = (struct arguments){
		.diff = DIFF_DEFAULTS,
		.dumps.size = sizeof(args->dumps),
		.dumps.interval_ns = DEFAULT_INTERVAL_NS,
	};
	read_environment(&args->dumps);
	status = parse_flags(&usage, flags, argc, argv);
	args->commands[0] = argv + optind;
	return status ?: settle(args, format, by_thread);
}

void clear_arguments(struct arguments *args)
{
	free(args->events);
	free(args->filter);
	diff_options_clear(&args->diff);
}
