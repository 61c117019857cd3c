// SPDX-License-Identifier: MIT
#include "values.h"

#include <benchctr/dump.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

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

enum status check_filter(const char *text)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (bctr_dump_options_set(&options, "filter", text))
		return fail_usage("--filter: %s", bctr_last_error());
	return STATUS_OK;
}
