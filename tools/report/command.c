// SPDX-License-Identifier: MIT
/* benchctr report: reads the flags. */
#include "tools/report/convert.h"

#include <stdlib.h>

static const char help[] =
	"Usage: benchctr report [OPTION]... FILE...\n"
	"Writes the dumps in JSON or CSV files in another format, or sums their processes,\n"
	"or makes a web page of them and of JIT profiles. - is standard input.\n"
	"\n"
	"  -o, --output FILE  where to write; the default is standard output\n"
	"  --format NAME      text, csv, json, prometheus, graal, trace (for Perfetto),\n"
	"                     pprof or html; the default goes by the output's extension,\n"
	"                     and else is text\n"
	"  --merge            write one dump: the sum of each process's last totals\n"
	"  --filter GLOBS     keep only these counters and gauges: gc/*,-gc/debug*\n"
	"                     A cell is group/name[label]. Each one adds to the list.\n"
	"  --by WHAT          in place of the sums, rank by scope, cell, block or line\n"
	"  --rows N           rows of each group in text, or all; the default is 40\n"
	"  --source FOLDER    let the page quote counted lines of the files in it\n"
	"\n"
	"Exit status: 0, 1 for bad input or a failed write, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  BENCHCTR_OUTPUT=counts-%p.json BENCHCTR_INTERVAL=1s ./runtime\n"
	"  benchctr report --merge counts-*.json\n"
	"  benchctr report -o counts.html --source . counts-*.json\n"
	"  benchctr report -o counts.pprof counts-*.json\n";

static enum status parse_arguments(struct conversion *conversion, int argc,
				   char **argv)
{
	const struct usage usage = { "report", help, false };
	const struct flag flags[] = {
		{ "output", take_text, &conversion->output, .letter = 'o' },
		{ "format", take_format, &conversion->format,
		  .max = FORMAT_HTML },
		{ "filter", take_filter, .to = &conversion->filter },
		{ "by", take_rank, .to = &conversion->by },
		{ "merge", .given = &conversion->merge },
		{ "rows", take_rows, .to = &conversion->max_rows },
		{ "source", take_text, .to = &conversion->source },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);

	if (status)
		return status;
	if (optind == argc)
		return fail_usage(
			"report takes files of dumps, or - for standard input; see benchctr report --help");
	if (!conversion->format)
		conversion->format = format_of_path(conversion->output);
	if (conversion->source && conversion->format != FORMAT_HTML)
		return fail_usage("--source is only for --format html");
	if (check_rank(conversion->by, conversion->format, false))
		return STATUS_USAGE;
	conversion->files = argv + optind;
	conversion->n_files = argc - optind;
	return default_rows(&conversion->max_rows);
}

enum status command_report(int argc, char **argv)
{
	struct conversion conversion = { 0 };
	enum status status = parse_arguments(&conversion, argc, argv) ?:
				     convert(&conversion);

	free(conversion.filter);
	return status;
}
