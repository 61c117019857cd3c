// SPDX-License-Identifier: MIT
/* The flags that say how to compare. */
#include "tools/diff/diff.h"

#include <stdlib.h>
#include <string.h>

enum status take_threshold(const struct flag *flag, const char *value)
{
	struct diff_options *options = flag->to;
	char *rest;
	double percent = strtod(value, &rest);

	if (rest == value || !isfinite(percent) || rest[*rest == '%'])
		return fail_usage(
			"--threshold: \"%s\" is not a percentage, such as 5, 0.5%% or -10%%",
			value);
	if (signbit(percent))
		options->max_fall = -percent;
	else
		options->max_rise = percent;
	return STATUS_OK;
}

enum status take_gated(const struct flag *flag, const char *value)
{
	static const char *const words[] = { "wall", "cpu", "memory" };
	struct diff_options *options = flag->to;

	for (const char *word = value;; word++) {
		size_t length = strcspn(word, ",");
		enum resource i = 0;

		while (i < RESOURCES && (strlen(words[i]) != length ||
					 strncmp(word, words[i], length) != 0))
			i++;
		if (i == RESOURCES)
			return fail_usage(
				"--gate: \"%.*s\" is not wall, cpu or memory",
				(int)length, word);
		options->gated |= 1u << i;
		word += length;
		if (!*word)
			return STATUS_OK;
	}
}

enum status take_higher_is_better(const struct flag *flag, const char *value)
{
	struct diff_options *options = flag->to;
	const struct flag list = { flag->name,
				   .to = &options->higher_is_better };

	return take_filter(&list, value);
}

enum status diff_check_options(const struct diff_options *options)
{
	if (has_threshold(options) ||
	    !(options->gated || options->higher_is_better))
		return STATUS_OK;
	return fail_usage("--%s needs a --threshold",
			  options->gated ? "gate" : "higher-is-better");
}

void diff_options_clear(struct diff_options *options)
{
	free(options->higher_is_better);
}

static bool is_markdown(const char *word)
{
	return !strcasecmp(word, "markdown") || !strcasecmp(word, "md");
}

enum status take_diff_format(const struct flag *flag, const char *value)
{
	enum bctr_format *format = flag->to;

	*format = is_markdown(value) ? FORMAT_MARKDOWN : find_format(value);
	if (*format == FORMAT_MARKDOWN ||
	    (*format && *format <= BCTR_FORMAT_JSON))
		return STATUS_OK;
	return fail_usage("--format: \"%s\" is not text, markdown, csv or json",
			  value);
}

enum status settle_diff_format(const char *path, enum bctr_format *format)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	if (!*format && dot && is_markdown(dot + 1))
		*format = FORMAT_MARKDOWN;
	if (*format == FORMAT_MARKDOWN)
		return STATUS_OK;
	*format = *format ?: format_of_path(path);
	if (*format <= BCTR_FORMAT_JSON)
		return STATUS_OK;
	return fail_usage(
		"--output %s: a comparison cannot be %s, only text, markdown, csv or json; change the extension, or give --format",
		path, format_name(*format));
}
