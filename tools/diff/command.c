// SPDX-License-Identifier: MIT
/* benchctr diff: reads the flags, and turns the comparison into a status. */
#include "tools/common/addresses.h"
#include "tools/common/formats.h"
#include "tools/common/result.h"
#include "tools/diff/diff.h"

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
	"  --by WHAT            in place of the sums, compare by scope, cell, block or line\n"
	"  --separate-runs      take each process as a repeat, and do not sum them\n"
	"  --all                list unchanged numbers too, as csv and json always do\n"
	"  -o, --output FILE    where to write; the default is standard output\n"
	"  --format NAME        text, csv or json; the default goes by the output's\n"
	"                       extension, and else is text\n"
	"\n"
	"Exit status: 0, 1 for bad input or a failed threshold, 2 for usage. A threshold\n"
	"also fails on a run that did not finish, on counts that are missing or inexact,\n"
	"and on a glob that selects nothing.\n"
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

struct arguments {
	struct diff diff;
	enum bctr_format format;
	const char *output;
	char **files;
};

static enum status take_threshold(const struct flag *flag, const char *value)
{
	struct diff *diff = flag->to;
	char *rest;
	double percent = strtod(value, &rest);

	if (rest == value || !isfinite(percent) || rest[*rest == '%'])
		return fail_usage(
			"--threshold: \"%s\" is not a percentage, such as 5, 0.5%% or -10%%",
			value);
	if (signbit(percent))
		diff->max_fall = -percent;
	else
		diff->max_rise = percent;
	return STATUS_OK;
}

static enum status parse_arguments(struct arguments *args, int argc,
				   char **argv)
{
	const struct usage usage = { "diff", help, false };
	const struct flag flags[] = {
		{ "output", take_text, &args->output, .letter = 'o' },
		{ "format", take_format, &args->format,
		  .max = BCTR_FORMAT_JSON },
		{ "filter", take_filter, .to = &args->diff.filter },
		{ "by", take_rank, .to = &args->diff.by },
		{ "threshold", take_threshold, .to = &args->diff },
		{ "separate-runs", .given = &args->diff.each_process_repeats },
		{ "all", .given = &args->diff.show_same },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);

	if (status)
		return status;
	if (argc - optind != SIDES)
		return fail_usage(
			"diff takes two files; see benchctr diff --help");
	args->files = argv + optind;
	if (!strcmp(args->files[OLD], "-") && !strcmp(args->files[NEW], "-"))
		return fail_usage("the files cannot both be standard input");
	return settle_format(args->output, BCTR_FORMAT_JSON, &args->format);
}

static enum status compare(struct arguments *args, FILE *out)
{
	struct diff *diff = &args->diff;
	const struct input *old = &diff->inputs[OLD], *new = &diff->inputs[NEW];

	if (diff_load(diff, OLD, args->files[OLD]) ||
	    diff_load(diff, NEW, args->files[NEW]))
		return STATUS_FAILED;
	if (diff_check_globs(diff))
		return STATUS_FAILED;
	if (!diff->changes.n && diff->by)
		return fail("neither file has a %s to compare",
			    rank_words[diff->by]);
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
	writers[args->format](diff, out);
	return STATUS_OK;
}

static enum status check_threshold(const struct diff *diff)
{
	for (enum side side = 0; side < SIDES; side++)
		if (diff->inputs[side].unfinished)
			return fail(
				"%s: a run did not finish, so the threshold fails",
				diff->inputs[side].name);
	for (enum side side = 0; side < SIDES; side++)
		if (diff->inputs[side].refused ||
		    diff->inputs[side].lacks_counts)
			return fail(
				"the threshold fails, as counts are missing");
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

static enum status write_comparison(struct arguments *args)
{
	struct result_file output;
	enum status status =
		result_open(&output, args->output, args->files, SIDES);

	status = result_close(&output, status ?: compare(args, output.stream));
	if (!status && diff_has_threshold(&args->diff))
		return check_threshold(&args->diff);
	return status;
}

enum status command_diff(int argc, char **argv)
{
	struct arguments args = {
		.diff = { .max_rise = INFINITY, .max_fall = INFINITY },
	};
	enum status status = parse_arguments(&args, argc, argv) ?:
				     write_comparison(&args);

	by_name_clear(&args.diff.changes);
	by_name_clear(&args.diff.ranked);
	free(args.diff.filter);
	return status;
}
