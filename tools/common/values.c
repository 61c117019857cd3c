// SPDX-License-Identifier: MIT
#include "tools/common/values.h"

#include <benchctr/dump.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns what follows the digits, or NULL if there are none or too many. */
static const char *parse_digits(const char *text, uint64_t *number)
{
	char *rest;

	if (!isdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*number = strtoull(text, &rest, 10);
	return errno ? NULL : rest;
}

enum status parse_count(const char *flag, const char *text, uint64_t max,
			uint64_t *count)
{
	const char *rest = parse_digits(text, count);

	if (rest && !*rest && *count >= 1 && *count <= max)
		return STATUS_OK;
	return fail_usage("--%s: \"%s\" is not a number from 1 to %" PRIu64,
			  flag, text, max);
}

enum status parse_size(const char *flag, const char *text, uint64_t *bytes)
{
	static const char *const units[] = { "", "k", "m", "g" };
	const char *unit = parse_digits(text, bytes);

	for (size_t i = 0; unit && i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(unit, units[i]) &&
		    *bytes <= (uint64_t)INT64_MAX >> 10 * i) {
			*bytes <<= 10 * i;
			return STATUS_OK;
		}
	}
	return fail_usage(
		"--%s: \"%s\" is not a size, such as 4096, 64k, 16M or 1G",
		flag, text);
}

/* The library parses it, so that it is spelt just as an interval is. */
enum status parse_time(const char *flag, const char *text, uint64_t *ns)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (!*text)
		return fail_usage("--%s needs a time, such as 2s", flag);
	if (bctr_dump_options_set(&options, "interval", text))
		return fail_usage("--%s: %s", flag, bctr_last_error());
	*ns = options.interval_ns;
	return STATUS_OK;
}

static enum status append(char **list, const char *more)
{
	char *old = *list, *joined;

	if (asprintf(&joined, "%s%s%s", old ?: "", old ? "," : "", more) < 0)
		return fail("out of memory");
	free(old);
	*list = joined;
	return STATUS_OK;
}

enum status add_events(char **list, const char *more)
{
	if (!more[strspn(more, " \t,")])
		return fail_usage("--events needs a list; see benchctr events");
	return append(list, more);
}

enum status add_filter(char **list, const char *more)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (append(list, more))
		return STATUS_FAILED;
	if (bctr_dump_options_set(&options, "filter", *list))
		return fail_usage("--filter: %s", bctr_last_error());
	return STATUS_OK;
}

char *next_glob(char **list)
{
	char *glob = *list, *end;

	while (isspace((unsigned char)*glob))
		glob++;
	for (end = glob; *end && *end != ','; end++)
		end += end[0] == '\\' && end[1];
	*list = *end ? end + 1 : NULL;
	while (end > glob && isspace((unsigned char)end[-1]))
		end--;
	*end = '\0';
	return glob;
}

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
	[FORMAT_HTML] = { "html", "htm",
			  "text, csv, json, prometheus, graal or html" },
};

static enum bctr_format find_format(const char *word)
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

enum status parse_format(const char *text, enum bctr_format last,
			 enum bctr_format *format)
{
	*format = find_format(text);
	if (*format && *format <= last)
		return STATUS_OK;
	return fail_usage("--format: \"%s\" is not %s", text,
			  formats[last].up_to_here);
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
			"; benchctr report makes a page of JSON or CSV");
}

const char *format_name(enum bctr_format format)
{
	return formats[format].name;
}
