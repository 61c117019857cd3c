// SPDX-License-Identifier: MIT
/* benchctr model: reads the flags, and streams the input through the model. */
#include "tools/common/formats.h"
#include "tools/model/gclog.h"
#include "tools/model/rows.h"
#include "tools/read/reader.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: benchctr model [OPTION]... MODEL FILE\n"
	"Works out the formulas of MODEL for each dump or window in FILE, and for all\n"
	"together. MODEL is a file, or gc for the shipped model of a generational copying\n"
	"collector. - is standard input.\n"
	"\n"
	"  --from NAME    json or csv for dumps of either format (the default), or gclog\n"
	"                 for a simulator's log\n"
	"  --format NAME  text (the default), csv or json\n"
	"  --shares       give each phase's share in every row of text or csv\n"
	"  --window GLOB  take only the windows of this name\n"
	"\n"
	"A model has one statement to a line:\n"
	"  parse = 40 * count(\"vm/tokens\")\n"
	"  run = 12 * sum(\"vm/opcodes\") + 90 * sum(\"vm/opcodes\", \"call*\")\n"
	"  measured = event(\"instructions\")\n"
	"  pause_ms = p99(\"gc/pause\") / 10^6\n"
	"  phases parse, run\n"
	"  show measured, pause_ms\n"
	"  invariant balanced: count(\"vm/returns\") <= count(\"vm/calls\")\n"
	"\n"
	"Exit status: 0, 1 for bad input or an invariant that is broken or never defined,\n"
	"2 for usage.\n"
	"\n"
	"Example:\n"
	"  BENCHCTR_OUTPUT=gc.json BENCHCTR_EVENTS=instructions ./runtime\n"
	"  benchctr model gc gc.json\n";

struct arguments {
	const char *model;
	const char *path;
	const char *window;
	bool from_gclog;
	struct table table;
};

static enum status take_source(const struct flag *flag, const char *value)
{
	*(bool *)flag->to = !strcmp(value, "gclog");
	if (*(bool *)flag->to || !strcmp(value, "json") ||
	    !strcmp(value, "csv"))
		return STATUS_OK;
	return fail_usage("--from: \"%s\" is not json, csv or gclog", value);
}

static enum status take_window(const struct flag *flag, const char *value)
{
	if (*(const char **)flag->to)
		return fail_usage("model takes one --window");
	return take_text(flag, value);
}

static enum status parse_arguments(struct arguments *args, int argc,
				   char **argv)
{
	const struct usage usage = { "model", help, false };
	const struct flag flags[] = {
		{ "from", take_source, .to = &args->from_gclog },
		{ "format", take_format, &args->table.format,
		  .max = BCTR_FORMAT_JSON },
		{ "shares", .given = &args->table.shares },
		{ "window", take_window, .to = &args->window },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);

	if (status)
		return status;
	if (argc - optind != 2)
		return fail_usage(
			"model takes a model and a file; see benchctr model --help");
	args->model = argv[optind];
	args->path = argv[optind + 1];
	if (!strcmp(args->model, "-") && !strcmp(args->path, "-"))
		return fail_usage(
			"the model and the file cannot both be standard input");
	return STATUS_OK;
}

static enum status explain_no_rows(const struct arguments *args,
				   const struct rows *rows, bool any_read)
{
	const char *file = rows->input->name;

	if (!any_read)
		return fail("%s: no whole record, from __gcbegin to __pwrd",
			    file);
	if (args->window)
		return fail("%s: no window is named \"%s\"", file,
			    args->window);
	if (rows->model->rows == ROWS_WINDOWS)
		return fail(
			"%s: the model takes only windows, as from bctr_window_end(), and there is none",
			file);
	return fail("%s: the model takes no windows, and there is nothing else",
		    file);
}

struct job {
	struct reader *reader;
	struct rows rows;
	bool any_read;
};

static enum status take_dump(void *context, struct bctr_snapshot *dump)
{
	struct job *job = context;
	enum status status;

	job->any_read = true;
	job->rows.line = job->reader->line;
	status = rows_add(&job->rows, dump);
	bctr_snapshot_free(dump);
	return ferror(stdout) ? fail("cannot write to standard output") :
				status;
}

static enum status read_log(struct job *job)
{
	struct reader *reader = job->reader;
	struct bctr_snapshot *record;
	struct gclog log = { 0 };
	enum read_result result;

	while ((result = read_gclog_record(&log, &reader->lines, &record)) ==
	       READ_OK) {
		reader->line = reader->lines.number;
		if (take_dump(job, record))
			return STATUS_FAILED;
	}
	return result == READ_END ? STATUS_OK : STATUS_FAILED;
}

static enum status stream(const struct arguments *args, struct model *model,
			  struct reader *reader)
{
	struct job *job = calloc(1, sizeof(*job));
	enum status status;

	if (!job)
		return fail("out of memory");
	job->reader = reader;
	job->rows.table = args->table;
	job->rows.table.model = job->rows.model = model;
	job->rows.input = &reader->lines;
	job->rows.noun = args->from_gclog ? "record" : "row";
	job->rows.window = args->window;
	status = args->from_gclog ? read_log(job) :
				    reader_each(reader, take_dump, job);
	if (!status)
		status = job->rows.n ? rows_finish(&job->rows) :
				       explain_no_rows(args, &job->rows,
						       job->any_read);
	rows_free(&job->rows);
	free(job);
	return status;
}

enum status command_model(int argc, char **argv)
{
	struct arguments args = { 0 };
	enum status status = parse_arguments(&args, argc, argv);
	struct model *model;
	struct reader reader = { 0 };

	if (status)
		return status;
	/* For `tail -f`, and to keep rows and messages in order. */
	setlinebuf(stdout);
	model = model_load(args.model);
	if (!model)
		return STATUS_FAILED;
	status = args.from_gclog ?
			 lines_open(&reader.lines, args.path, GCLOG_MAX_LINE) :
			 reader_open(&reader, args.path);
	status = status ?: stream(&args, model, &reader);
	reader_close(&reader);
	model_free(model);
	return status;
}
