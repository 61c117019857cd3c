// SPDX-License-Identifier: MIT
/* benchctr diff: reads the flags, and turns the comparison into a status. */
#include "tools/common/result.h"
#include "tools/diff/compare.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: benchctr diff [OPTION]... OLD NEW\n"
	"Compares the totals in two files of JSON or CSV dumps, largest change first.\n"
	"The processes in a file are summed. Repeats, as benchctr stat -r writes them,\n"
	"give a median and a spread, and changes within that noise are marked. Each\n"
	"benchmark in the files has its own rows. - is standard input.\n"
	"\n" DIFF_FLAGS_HELP
	"  --model FILE         compare this model's values too, as model/NAME\n"
	"  --filter GLOBS       compare only these: gc/*,-gc/debug*,events/instructions\n"
	"                       A cell is group/name[label]. Each one adds to the list.\n"
	"  --by WHAT            in place of the sums, compare by scope, cell, block or line\n"
	"  --separate-runs      take each process as a repeat, and do not sum them\n"
	"  --all                list unchanged numbers too, as csv and json always do\n"
	"  -o, --output FILE    where to write; the default is standard output\n"
	"  --format NAME        text, markdown, csv or json; the default goes by the\n"
	"                       output's extension, and else is text\n"
	"\n"
	"Exit status: 0, 1 for a failed threshold or nothing to compare, 2 for usage, 3\n"
	"for a file that cannot be read or written. A threshold also fails on a run that\n"
	"failed or did not finish, on a benchmark that is gone, on counts that are\n"
	"missing or inexact, and on a glob that selects nothing.\n"
	"\n"
	"Example:\n"
	"  benchctr stat -r 5 -o old.json -- ./old/runtime bench\n"
	"  benchctr stat -r 5 -o new.json -- ./new/runtime bench\n"
	"  benchctr diff --threshold 2% --filter 'gc/*' old.json new.json\n";

struct arguments {
	struct diff_options options;
	char *filter;
	enum bctr_format format;
	const char *output;
	char *inputs[SIDES + 1]; /* the last is the model, or NULL */
};

static enum status parse_arguments(struct arguments *args, int argc,
				   char **argv)
{
	struct diff_options *options = &args->options;
	const struct usage usage = { "diff", help, false };
	const struct flag flags[] = {
		DIFF_FLAGS(options),
		{ "output", take_text, &args->output, .letter = 'o' },
		{ "format", take_diff_format, .to = &args->format },
		{ "filter", take_filter, .to = &args->filter },
		{ "model", take_text, .to = &options->model },
		{ "by", take_rank, .to = &options->by },
		{ "separate-runs", .given = &options->each_process_repeats },
		{ "all", .given = &options->show_same },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);
	int dashes = 0;

	if (status)
		return status;
	if (argc - optind != SIDES)
		return fail_usage(
			"diff takes two files; see benchctr diff --help");
	options->filter = args->filter;
	args->inputs[OLD] = argv[optind];
	args->inputs[NEW] = argv[optind + 1];
	args->inputs[SIDES] = (char *)options->model;
	for (size_t i = 0; i < ARRAY_SIZE(args->inputs); i++)
		dashes += !strcmp(args->inputs[i] ?: "", "-");
	if (dashes > 1)
		return fail_usage("two files cannot both be standard input");
	return diff_check_options(options) ?:
		       settle_diff_format(args->output, &args->format);
}

static enum status compare(const struct arguments *args, struct diff *diff)
{
	struct result_file output;
	enum status status = result_open(&output, args->output, args->inputs,
					 SIDES + !!args->options.model);
	bool has_no_table = false;

	status = status ?: diff_add_file(diff, OLD, args->inputs[OLD]);
	status = status ?: diff_add_file(diff, NEW, args->inputs[NEW]);
	if (!status) {
		status = diff_write(diff, output.stream, args->format);
		has_no_table = status;
	}
	status = result_close(&output, status);
	if (status == STATUS_FAILED && !has_no_table)
		return STATUS_BAD_FILE;
	return status ?: diff_conclude(diff);
}

enum status command_diff(int argc, char **argv)
{
	struct arguments args = { .options = DIFF_DEFAULTS };
	enum status status = parse_arguments(&args, argc, argv);

	if (!status) {
		struct diff *diff = diff_new(&args.options, NULL, NULL);

		status = diff ? compare(&args, diff) : STATUS_BAD_FILE;
		diff_free(diff);
	}
	diff_options_clear(&args.options);
	free(args.filter);
	return status;
}
