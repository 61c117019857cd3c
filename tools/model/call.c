// SPDX-License-Identifier: MIT
/* How a source is written: its name, and its arguments. */
#include "tools/model/model.h"
#include "tools/model/operators.h"

#include <stdlib.h>
#include <string.h>

const struct source_syntax source_syntax[SOURCE_KINDS] = {
	[SOURCE_COUNT] = { "count", 2, "count(\"group/name\")" },
	[SOURCE_SUM] = { "sum", 2,
			 "sum(\"group/*\") or sum(\"group/family\", \"label*\")" },
	[SOURCE_SINCE] = { "since", 2, "since(\"group/name\")" },
	[SOURCE_HAS] = { "has", 2, "has(\"group/name\")" },
	[SOURCE_GAUGE] = { "gauge", 1, "gauge(\"group/name\")" },
	[SOURCE_EVENT] = { "event", 1, "event(\"instructions\")" },
	[SOURCE_DURATION] = { "duration_ns", 0, "duration_ns()" },
	[SOURCE_TOTAL] = { "total", 1, "total(\"group/name\")" },
	[SOURCE_QUANTILE] = { "quantile", 1,
			      "quantile(\"group/name\", 0.999), with a number from 0 to 1" },
	[SOURCE_MEAN] = { "mean", 1, "mean(\"group/name\")" },
	{ "p50", 1, "p50(\"group/name\")" },
	{ "p90", 1, "p90(\"group/name\")" },
	{ "p99", 1, "p99(\"group/name\")" },
	{ "max", 1, "max(\"group/name\")" },
};

static enum source_kind find_source_kind(const char *name)
{
	enum source_kind kind = 0;

	while (kind < SOURCE_KINDS &&
	       strcmp(name, source_syntax[kind].name) != 0)
		kind++;
	return kind;
}

bool is_reserved(const char *name)
{
	return is_function(name) || find_source_kind(name) < SOURCE_TOTAL;
}

bool accept_char(const char **at, char c)
{
	*at += strspn(*at, SPACE);
	if (**at != c)
		return false;
	++*at;
	return true;
}

/* p99 alone is a formula, and max(a, b) a function of numbers. */
enum source_kind called_source(const char *name, const char *after)
{
	enum source_kind kind = find_source_kind(name);

	if (is_statistic(kind) &&
	    (!accept_char(&after, '(') ||
	     (is_function(name) && !accept_char(&after, '"'))))
		return SOURCE_KINDS;
	return kind;
}

/* A backslash stays, as it quotes the next character in a glob too. */
static char *scan_string(const char **at)
{
	const char *start;

	if (!accept_char(at, '"'))
		return NULL;
	for (start = *at; **at && **at != '"'; ++*at)
		*at += (*at)[0] == '\\' && (*at)[1];
	return accept_char(at, '"') ? strndup(start, *at - 1 - start) : NULL;
}

static bool scan_fraction(const char **at, double *fraction)
{
	const char *start;
	char *end;

	if (!accept_char(at, ','))
		return false;
	start = *at;
	*fraction = strtod(start, &end);
	*at = end;
	return end != start && *fraction >= 0 && *fraction <= 1;
}

bool scan_call(const char **at, struct source *source)
{
	unsigned int most = source_syntax[source->kind].max_arguments;

	if (!accept_char(at, '('))
		return false;
	if (most >= 1 && !(source->name = scan_string(at)))
		return false;
	if (most >= 2 && accept_char(at, ',') &&
	    !(source->label = scan_string(at)))
		return false;
	if (source->kind == SOURCE_QUANTILE &&
	    !scan_fraction(at, &source->fraction))
		return false;
	source->literal = strcspn(source->name ?: "", "*?[\\");
	return accept_char(at, ')');
}
