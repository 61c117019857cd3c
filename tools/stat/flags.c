// SPDX-License-Identifier: MIT
#include "tools/stat/flags.h"
#include "tools/common/values.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define MAX_REPEATS 1000000

/* A process that is killed writes no last dump, but these are left of it. */
#define DEFAULT_INTERVAL_NS 1000000000

static const char help[] =
	"Usage: benchctr stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"Runs a program that links benchctr, and prints its counters, summed over all of\n"
	"its processes.\n"
	"\n"
	"  -e, --events LIST    count these too, such as instructions,cycles,task-clock\n"
	"  -r, --repeat N       run it N times, and give each mean and its spread\n"
	"  -I, --interval TIME  print as it goes, such as every 1s or 250ms\n"
	"  -o, --output FILE    write there, not to standard output\n"
	"  --format NAME        text, csv, json, prometheus or graal; the default goes\n"
	"                       by FILE's extension. csv and json hold each run's sum.\n"
	"  --filter GLOBS       take only these counters, such as 'gc/*,-gc/debug*'\n"
	"                       A cell is group/name[label]. Each one adds to the list.\n"
	"  --rows N             rows of each group in text, or all (default: 40)\n"
	"  --by-thread          add the view by thread\n"
	"\n"
	"Exit status: the command's, or 128 plus the signal that killed it; 127 if it is\n"
	"not found, 126 if it cannot be run; 1 if it succeeds but gives no result; 2 for\n"
	"usage.\n"
	"\n"
	"Example:\n"
	"  benchctr stat -e task-clock -- ./runtime bench.js\n"
	"  benchctr stat -r 5 -o old.json -- ./runtime bench.js\n"
	"  benchctr stat -r 5 -o new.json -- ./runtime --inline bench.js\n"
	"  benchctr diff old.json new.json\n";

enum flag {
	FLAG_FORMAT = 256,
	FLAG_FILTER,
	FLAG_ROWS,
	FLAG_BY_THREAD,
};

static const struct option flags[] = {
	{ "help", no_argument, NULL, 'h' },
	{ "events", required_argument, NULL, 'e' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "interval", required_argument, NULL, 'I' },
	{ "output", required_argument, NULL, 'o' },
	{ "format", required_argument, NULL, FLAG_FORMAT },
	{ "filter", required_argument, NULL, FLAG_FILTER },
	{ "rows", required_argument, NULL, FLAG_ROWS },
	{ "by-thread", no_argument, NULL, FLAG_BY_THREAD },
	{ 0 },
};

static enum status set(struct request *request, const char *name,
		       const char *value)
{
	if (!value[strspn(value, " \t")])
		return fail_usage("--%s needs a value", name);
	if (bctr_dump_options_set(&request->dumps, name, value))
		return fail_usage("--%s: %s", name, bctr_last_error());
	return STATUS_OK;
}

static enum status apply_flag(struct request *request, int flag,
			      const char *value)
{
	switch (flag) {
	case 'e':
		return add_events(&request->events, value);
	case 'r':
		return parse_count("repeat", value, MAX_REPEATS,
				   &request->repeats);
	case 'I':
		return parse_time("interval", value, &request->print_ns);
	case 'o':
		return set(request, "output", value);
	case FLAG_FORMAT:
		return parse_format(value, BCTR_FORMAT_GRAAL,
				    &request->dumps.format);
	case FLAG_FILTER:
		/* The list moves as it grows. */
		request->dumps.filter = NULL;
		return add_filter(&request->filter, value) ?:
			       set(request, "filter", request->filter);
	case FLAG_ROWS:
		return set(request, "rows", value);
	case FLAG_BY_THREAD:
		return set(request, "threads", "1");
	default:
		return fail_usage("see benchctr stat --help");
	}
}

/* The command inherits these, and its library complains of any that is bad. */
static void read_environment(struct bctr_dump_options *dumps)
{
	bctr_dump_options_set(dumps, "interval",
			      getenv("BENCHCTR_INTERVAL") ?: "");
	bctr_dump_options_set(dumps, "signal", getenv("BENCHCTR_SIGNAL") ?: "");
	bctr_dump_options_set(dumps, "rows", getenv("BENCHCTR_ROWS") ?: "");
}

static enum status settle(struct request *request)
{
	struct bctr_dump_options *dumps = &request->dumps;
	const char *overridden = getenv("BENCHCTR_OUTPUT");

	if (!dumps->output && overridden && overridden[0])
		report("stat does not write to BENCHCTR_OUTPUT; use -o FILE");
	dumps->output = dumps->output ?: "-";
	if (settle_format(dumps->output, BCTR_FORMAT_GRAAL, &dumps->format))
		return STATUS_USAGE;
	dumps->interval_ns = request->print_ns ?: dumps->interval_ns;
	if (dumps->format == BCTR_FORMAT_PROMETHEUS &&
	    (request->repeats > 1 || request->print_ns))
		return fail_usage(
			"prometheus holds one value for each counter, so -r and -I need another format");
	return STATUS_OK;
}

enum status parse_request(struct request *request, int argc, char **argv)
{
	int flag;

	*request = (struct request){
		.repeats = 1,
		.dumps.size = sizeof(request->dumps),
		.dumps.interval_ns = DEFAULT_INTERVAL_NS,
	};
	read_environment(&request->dumps);
	/* With '+', flags after the command's name are the command's. */
	while ((flag = getopt_long(argc, argv, "+he:r:I:o:", flags, NULL)) >=
	       0) {
		enum status status;

		if (flag == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		status = apply_flag(request, flag, optarg);
		if (status)
			return status;
	}
	if (optind == argc)
		return fail_usage(
			"stat needs a command to run; see benchctr stat --help");
	request->argv = argv + optind;
	return settle(request);
}
