// SPDX-License-Identifier: MIT
#include "tools/common/formats.h"
#include "tools/common/metric.h"

#include <benchctr/dump.h>
#include <stdlib.h>
#include <string.h>

/* A format's name is an extension too. */
static const struct {
	const char *name;
	const char *extension;
	const char *up_to_here;
} formats[] = {
	[BCTR_FORMAT_TEXT] = { "text", "txt", "text" },
	[BCTR_FORMAT_CSV] = { "csv", "csv", "text or csv" },
	[BCTR_FORMAT_JSON] = { "json", "jsonl", "text, csv or json" },
	[BCTR_FORMAT_PROMETHEUS] = { "prometheus", "prom",
				     "text, csv, json or prometheus" },
	[BCTR_FORMAT_GRAAL] = { "graal", "graal",
				"text, csv, json, prometheus or graal" },
	[FORMAT_TRACE] = { "trace", "trace" },
	[FORMAT_PPROF] = { "pprof", "pprof" },
	[FORMAT_HTML] = { "html", "htm",
			  "text, csv, json, prometheus, graal, trace, pprof or html" },
};

enum bctr_format find_format(const char *word)
{
	for (size_t i = BCTR_FORMAT_TEXT; i < ARRAY_SIZE(formats); i++)
		if (!strcasecmp(word, formats[i].name) ||
		    !strcasecmp(word, formats[i].extension))
			return i;
	return BCTR_FORMAT_DEFAULT;
}

enum bctr_format format_of_path(const char *path)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return find_format(dot ? dot + 1 : "") ?: BCTR_FORMAT_TEXT;
}

enum status take_format(const struct flag *flag, const char *value)
{
	enum bctr_format *format = flag->to;

	*format = find_format(value);
	if (*format && *format <= flag->max)
		return STATUS_OK;
	return fail_usage("--format: \"%s\" is not %s", value,
			  formats[flag->max].up_to_here);
}

enum status settle_format(const char *path, enum bctr_format last,
			  enum bctr_format *format)
{
	*format = *format ?: format_of_path(path);
	if (*format <= last)
		return STATUS_OK;
	return fail_usage(
		"--output %s: this subcommand cannot write %s, only %s; change the extension, or give --format%s",
		path, formats[*format].name, formats[last].up_to_here,
		last < BCTR_FORMAT_GRAAL ?
			"" :
			"; benchctr report makes that from JSON or CSV");
}

const char *format_name(enum bctr_format format)
{
	return formats[format].name;
}

static enum status set_rows(uint32_t *rows, const char *source,
			    const char *value)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (bctr_dump_options_set(&options, "rows", value))
		return fail_usage("%s: %s", source, bctr_last_error());
	*rows = options.max_rows;
	return STATUS_OK;
}

enum status take_rows(const struct flag *flag, const char *value)
{
	return set_rows(flag->to, "--rows", value);
}

enum status default_rows(uint32_t *rows)
{
	const char *value = getenv("BENCHCTR_ROWS");

	return value && !*rows ? set_rows(rows, "BENCHCTR_ROWS", value) :
				 STATUS_OK;
}

const char *const rank_words[] = { "sum", "scope", "cell", "block", "line" };

enum status take_rank(const struct flag *flag, const char *value)
{
	enum bctr_rank *by = flag->to;

	for (*by = BCTR_RANK_SCOPES; *by <= BCTR_RANK_LINES; ++*by)
		if (!strcmp(value, rank_words[*by]))
			return STATUS_OK;
	return fail_usage("--by: \"%s\" is not scope, cell, block or line",
			  value);
}

enum status check_rank(enum bctr_rank by, enum bctr_format format,
		       bool by_thread)
{
	if (by && by_thread)
		return fail_usage(
			"--by does not go with --by-thread, as a scope's counts are not kept by thread");
	if (by && format > BCTR_FORMAT_JSON)
		return fail_usage("--by is for text, csv and json, not %s",
				  format_name(format));
	return STATUS_OK;
}

enum status rank(const struct bctr_snapshot *dump, enum bctr_rank by,
		 uint32_t flags, struct bctr_snapshot **ranking)
{
	static bool has_warned;

	*ranking = NULL;
	if (!by)
		return STATUS_OK;
	if (bctr_snapshot_rank(dump, by, flags, ranking))
		return fail("%s", bctr_last_error());
	if (!bctr_snapshot_counter(*ranking, 0) && is_exit(dump) &&
	    !has_warned) {
		has_warned = true;
		report("warning: --by %s: a run has no %s that counted and passes the filter; of the formats, only JSON keeps them",
		       rank_words[by],
		       by == BCTR_RANK_BLOCKS ? "profile" : "scope");
	}
	return STATUS_OK;
}
