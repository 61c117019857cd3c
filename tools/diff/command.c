// SPDX-License-Identifier: MIT
/* benchctr diff: reads the flags, and turns the comparison into a status. */
#include "tools/common/addresses.h"
#include "tools/common/result.h"
#include "tools/common/values.h"
#include "tools/diff/diff.h"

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
	"                       A cell is group/name[label]. Each one adds to the list.\n"
	"  --separate-runs      take each process as a repeat, and do not sum them\n"
	"  --all                list unchanged numbers too, as csv and json always do\n"
	"  -o, --output FILE    where to write; the default is standard output\n"
	"  --format NAME        text, csv or json; the default goes by the output's\n"
	"                       extension, and else is text\n"
	"\n"
	"Exit status: 0, 1 for bad input or a failed threshold, 2 for usage. A threshold\n"
	"also fails on a run that did not finish, and on a glob that selects nothing.\n"
	"\n"
	"Example:\n"
	"  benchctr stat -r 5 -o old.json -- ./old/runtime bench\n"
	"  benchctr stat -r 5 -o new.json -- ./new/runtime bench\n"
	"  benchctr diff --threshold 2% --filter 'gc/*' old.json new.json\n";

static void (*const writers[])(const struct diff *diff, FILE *out) = {
	[BCTR_FORMAT_TEXT] = diff_put_text,
	[BCTR_FORMAT_CSV] = diff_put_csv,
	[BCTR_FORMAT_JSON] = diff_put_json,
};

struct request {
	struct diff diff;
	enum bctr_format format;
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
	FLAG_SEPARATE_RUNS,
	FLAG_ALL,
};

static const struct option flags[] = {
	{ "help", no_argument, NULL, FLAG_HELP },
	{ "output", required_argument, NULL, FLAG_OUTPUT },
	{ "format", required_argument, NULL, FLAG_FORMAT },
	{ "filter", required_argument, NULL, FLAG_FILTER },
	{ "threshold", required_argument, NULL, FLAG_THRESHOLD },
	{ "separate-runs", no_argument, NULL, FLAG_SEPARATE_RUNS },
	{ "all", no_argument, NULL, FLAG_ALL },
	{ 0 },
};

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
		return parse_format(value, BCTR_FORMAT_JSON, &request->format);
	case FLAG_FILTER:
		return add_filter(&request->diff.filter, value);
	case FLAG_THRESHOLD:
		return set_threshold(&request->diff, value);
	case FLAG_SEPARATE_RUNS:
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
	enum status status = STATUS_OK;
	int flag;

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
	return settle_format(request->output, BCTR_FORMAT_JSON,
			     &request->format);
}

static enum status compare(struct request *request, FILE *out)
{
	struct diff *diff = &request->diff;
	const struct input *old = &diff->inputs[OLD], *new = &diff->inputs[NEW];

	if (diff_load(diff, OLD, request->files[OLD]) ||
	    diff_load(diff, NEW, request->files[NEW]))
		return STATUS_FAILED;
	if (diff_check_globs(diff))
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
		       "; if runs were appended to one file, give --separate-runs",
		       old->processes, new->processes);
	if (has_folded_cell(&diff->changes))
		report("%s", FOLDED_ADVICE);
	diff_judge(diff);
	writers[request->format](diff, out);
	return STATUS_OK;
}

static enum status check_threshold(const struct diff *diff)
{
	for (enum side side = 0; side < SIDES; side++)
		if (diff->inputs[side].unfinished)
			return fail(
				"%s: a run did not finish, so the threshold fails",
				diff->inputs[side].name);
	if (diff->idle_globs)
		return fail(
			"the threshold fails, as part of the filter checks nothing");
	if (diff->failures)
		return fail("%" PRIu64 " of %zu numbers fail the threshold",
			    diff->failures, diff->changes.n);
	for (size_t i = 0; i < diff->changes.n; i++)
		if (((struct change *)diff->changes.entries[i])->has_size)
			return STATUS_OK;
	return fail(
		"no number was measured in both files, so the threshold checks nothing");
}

static enum status write_comparison(struct request *request)
{
	struct result_file output;
	enum status status =
		result_open(&output, request->output, request->files, SIDES);

	status = result_close(&output,
			      status ?: compare(request, output.stream));
	if (!status && diff_has_threshold(&request->diff))
		return check_threshold(&request->diff);
	return status;
}

enum status command_diff(int argc, char **argv)
{
	struct request request = {
		.diff = { .max_rise = INFINITY, .max_fall = INFINITY },
	};
	enum status status = parse_arguments(&request, argc, argv);

	if (!status && request.help)
		fputs(help, stdout);
	else if (!status)
		status = write_comparison(&request);
	tally_clear(&request.diff.changes);
	free(request.diff.filter);
	return status;
}
