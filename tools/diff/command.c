// SPDX-License-Identifier: MIT
/* benchctr diff: reads the flags, and turns the comparison into a status. */
#include "../result.h"
#include "../values.h"
#include "diff.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: benchctr diff [OPTION]... OLD NEW\n"
	"Compares the totals in two files of JSON or CSV dumps, largest change first.\n"
	"The processes in a file are summed. Repeats, as benchctr stat -r writes them,\n"
	"give a mean and a spread, and changes within that noise are marked. - is\n"
	"standard input.\n"
	"\n"
	"  --threshold PERCENT  fail if a number rises by more, beyond the noise; with a\n"
	"                       minus sign, if one falls by more; give it twice for both\n"
	"  --filter GLOBS       compare only these: gc/*,-gc/debug*,events/instructions\n"
	"  --repeats            take each process as a repeat, and do not sum them\n"
	"  --all                list unchanged numbers too, as csv and json always do\n"
	"  -o, --output FILE    where to write; the default is standard output\n"
	"  --format NAME        text, csv or json; the default goes by the output's\n"
	"                       extension, and else is text\n"
	"\n"
	"Exit status: 0, 1 for bad input or a change past the threshold, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  benchctr stat -r 5 -o old.json -- ./old/runtime bench\n"
	"  benchctr stat -r 5 -o new.json -- ./new/runtime bench\n"
	"  benchctr diff --threshold 2% --filter 'gc/*' old.json new.json\n";

static const struct format {
	const char *name;
	void (*put)(const struct diff *diff, FILE *out);
} formats[] = {
	{ "text", diff_put_text },
	{ "csv", diff_put_csv },
	{ "json", diff_put_json },
	{ "jsonl", diff_put_json },
};

struct request {
	struct diff diff;
	const struct format *format;
	const char *output;
	char **files;
	bool help;
};

enum flag {
	FLAG_HELP = 'h',
	FLAG_OUTPUT = 'o',
	FLAG_FORMAT = 256,
	FLAG_FILTER,
	FLAG_THRESHOLD,
	FLAG_REPEATS,
	FLAG_ALL,
};

static const struct option flags[] = {
	{ "help", no_argument, NULL, FLAG_HELP },
	{ "output", required_argument, NULL, FLAG_OUTPUT },
	{ "format", required_argument, NULL, FLAG_FORMAT },
	{ "filter", required_argument, NULL, FLAG_FILTER },
	{ "threshold", required_argument, NULL, FLAG_THRESHOLD },
	{ "repeats", no_argument, NULL, FLAG_REPEATS },
	{ "all", no_argument, NULL, FLAG_ALL },
	{ 0 },
};

static const struct format *find_format(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcasecmp(word, formats[i].name))
			return &formats[i];
	return NULL;
}

static enum status set_threshold(struct diff *diff, const char *text)
{
	char *rest;
	double percent = strtod(text, &rest);

	if (rest == text || !isfinite(percent) || rest[*rest == '%'])
		return fail_usage(
			"--threshold: \"%s\" is not a percentage, such as 5, 0.5%% or -10%%",
			text);
	if (signbit(percent))
		diff->max_fall = -percent;
	else
		diff->max_rise = percent;
	return STATUS_OK;
}

static enum status apply_flag(struct request *request, int flag,
			      const char *value)
{
	switch (flag) {
	case FLAG_HELP:
		request->help = true;
		return STATUS_OK;
	case FLAG_OUTPUT:
		request->output = value;
		return STATUS_OK;
	case FLAG_FORMAT:
		request->format = find_format(value);
		if (request->format)
			return STATUS_OK;
		return fail_usage("--format: \"%s\" is not text, csv or json",
				  value);
	case FLAG_FILTER:
		request->diff.filter = value;
		return check_filter(value);
	case FLAG_THRESHOLD:
		return set_threshold(&request->diff, value);
	case FLAG_REPEATS:
		request->diff.each_process_repeats = true;
		return STATUS_OK;
	case FLAG_ALL:
		request->diff.show_same = true;
		return STATUS_OK;
	default:
		return fail_usage("see benchctr diff --help");
	}
}

static enum status parse_arguments(struct request *request, int argc,
				   char **argv)
{
	static char name[] = "benchctr";
	enum status status = STATUS_OK;
	int flag;

	/* getopt starts its own messages with this. */
	argv[0] = name;
	while (!status &&
	       (flag = getopt_long(argc, argv, "ho:", flags, NULL)) != -1)
		status = apply_flag(request, flag, optarg);
	if (status || request->help)
		return status;
	if (argc - optind != SIDES)
		return fail_usage(
			"diff takes two files; see benchctr diff --help");
	request->files = argv + optind;
	if (!strcmp(request->files[OLD], "-") &&
	    !strcmp(request->files[NEW], "-"))
		return fail_usage("the files cannot both be standard input");
	if (!request->format)
		request->format =
			find_format(path_extension(request->output)) ?: formats;
	return STATUS_OK;
}

static enum status compare(struct request *request, FILE *out)
{
	struct diff *diff = &request->diff;
	const struct input *old = &diff->inputs[OLD], *new = &diff->inputs[NEW];

	if (diff_load(diff, OLD, request->files[OLD]) ||
	    diff_load(diff, NEW, request->files[NEW]))
		return STATUS_FAILED;
	if (!diff->changes.n)
		return fail(
			diff->filter ?
				"the filter selects nothing in either file" :
				"neither file has a counter, a gauge or an event");
	if (old->processes && new->processes &&
	    old->processes != new->processes)
		report("warning: this sets the sum of %" PRIu64
		       " processes against that of %" PRIu64
		       "; if runs were appended to one file, give --repeats",
		       old->processes, new->processes);
	diff_judge(diff);
	request->format->put(diff, out);
	return STATUS_OK;
}

static enum status check_threshold(const struct diff *diff)
{
	if (diff->failures)
		return fail("%" PRIu64 " of %zu numbers fail the threshold",
			    diff->failures, diff->changes.n);
	for (size_t i = 0; i < diff->changes.n; i++)
		if (((struct change *)diff->changes.entries[i])->has_size)
			return STATUS_OK;
	return fail(
		"no number was measured in both files, so the threshold checks nothing");
}

enum status command_diff(int argc, char **argv)
{
	struct request request = {
		.diff = { .max_rise = INFINITY, .max_fall = INFINITY },
	};
	enum status status = parse_arguments(&request, argc, argv);
	struct result_file output;

	if (status)
		return status;
	if (request.help) {
		fputs(help, stdout);
		return STATUS_OK;
	}
	status = result_open(&output, request.output, request.files, SIDES);
	status = result_close(&output,
			      status ?: compare(&request, output.stream));
	if (!status && diff_has_threshold(&request.diff))
		status = check_threshold(&request.diff);
	tally_clear(&request.diff.changes);
	return status;
}
