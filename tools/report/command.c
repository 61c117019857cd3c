// SPDX-License-Identifier: MIT
/* benchctr report: reads the flags. */
#include "tools/common/values.h"
#include "tools/report/convert.h"
#include "tools/report/html.h"

#include <benchctr/dump.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: benchctr report [OPTION]... FILE...\n"
	"Writes the dumps in JSON or CSV files in another format, or sums their processes,\n"
	"or makes a web page of them and of JIT profiles. - is standard input.\n"
	"\n"
	"  -o, --output FILE  where to write; the default is standard output\n"
	"  --format NAME      text, csv, json, prometheus, graal or html; the default goes\n"
	"                     by the output's extension, and else is text\n"
	"  --merge            write one dump: the sum of each process's last totals\n"
	"  --filter GLOBS     keep only these counters and gauges: gc/*,-gc/debug*\n"
	"                     A cell is group/name[label]. Each one adds to the list.\n"
	"  --rows N           rows of each group in text, or all; the default is 40\n"
	"\n"
	"Exit status: 0, 1 for bad input or a failed write, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  BENCHCTR_OUTPUT=counts-%p.json BENCHCTR_INTERVAL=1s ./runtime\n"
	"  benchctr report --merge counts-*.json\n"
	"  benchctr report -o counts.html counts-*.json\n";

struct request {
	struct conversion conversion;
	char *filter;
	const char *output;
	bool help;
};

enum flag {
	FLAG_HELP = 'h',
	FLAG_OUTPUT = 'o',
	FLAG_FORMAT = 256,
	FLAG_FILTER,
	FLAG_MERGE,
	FLAG_ROWS,
};

static const struct option flags[] = {
	{ "help", no_argument, NULL, FLAG_HELP },
	{ "output", required_argument, NULL, FLAG_OUTPUT },
	{ "format", required_argument, NULL, FLAG_FORMAT },
	{ "filter", required_argument, NULL, FLAG_FILTER },
	{ "merge", no_argument, NULL, FLAG_MERGE },
	{ "rows", required_argument, NULL, FLAG_ROWS },
	{ 0 },
};

static enum status set_rows(struct conversion *conversion, const char *source,
			    const char *value)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (bctr_dump_options_set(&options, "rows", value))
		return fail_usage("%s: %s", source, bctr_last_error());
	conversion->max_rows = options.max_rows;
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
		return parse_format(value, FORMAT_HTML,
				    &request->conversion.format);
	case FLAG_FILTER:
		return add_filter(&request->filter, value);
	case FLAG_MERGE:
		request->conversion.merge = true;
		return STATUS_OK;
	case FLAG_ROWS:
		return set_rows(&request->conversion, "--rows", value);
	default:
		return fail_usage("see benchctr report --help");
	}
}

static enum status parse_arguments(struct request *request, int argc,
				   char **argv)
{
	struct conversion *conversion = &request->conversion;
	enum status status = STATUS_OK;
	const char *rows = getenv("BENCHCTR_ROWS");
	int flag;

	while (!status &&
	       (flag = getopt_long(argc, argv, "ho:", flags, NULL)) != -1)
		status = apply_flag(request, flag, optarg);
	if (status || request->help)
		return status;
	if (optind == argc)
		return fail_usage(
			"report takes files of dumps, or - for standard input; see benchctr report --help");
	conversion->format = conversion->format ?:
						  format_of_path(request->output);
	conversion->html = conversion->format == FORMAT_HTML;
	conversion->filter = request->filter;
	conversion->files = argv + optind;
	conversion->n_files = argc - optind;
	/* The table's last row tells people to set it. */
	if (!conversion->max_rows && rows)
		return set_rows(conversion, "BENCHCTR_ROWS", rows);
	return STATUS_OK;
}

static enum status write_report(const struct request *request)
{
	const struct conversion *conversion = &request->conversion;
	struct result_file output;
	enum status status;

	if (conversion->html && !html_begin)
		return fail(
			"configure left the web page out of this build, and said why");
	status = result_open(&output, request->output, conversion->files,
			     conversion->n_files);
	return result_close(&output, status ?: convert(conversion, &output));
}

enum status command_report(int argc, char **argv)
{
	struct request request = { 0 };
	enum status status = parse_arguments(&request, argc, argv);

	if (!status && request.help)
		fputs(help, stdout);
	else if (!status)
		status = write_report(&request);
	free(request.filter);
	return status;
}
