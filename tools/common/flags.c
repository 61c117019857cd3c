// SPDX-License-Identifier: MIT
#include "tools/common/flags.h"

#include <benchctr/dump.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FLAGS 32

static int code_of(const struct flag *flags, size_t i)
{
	return flags[i].letter ?: 256 + (int)i;
}

enum status parse_flags(const struct usage *usage, const struct flag *flags,
			int argc, char **argv)
{
	struct option options[MAX_FLAGS + 2] = { { .name = "help",
						   .val = 'h' } };
	char letters[2 * MAX_FLAGS + 3];
	char *end = stpcpy(letters, usage->flags_first ? "+h" : "h");
	enum status status = STATUS_OK;
	int code;

	for (size_t i = 0; i < MAX_FLAGS && flags[i].name; i++) {
		options[i + 1] = (struct option){ flags[i].name,
						  !!flags[i].take, NULL,
						  code_of(flags, i) };
		if (flags[i].letter) {
			*end++ = flags[i].letter;
			end = stpcpy(end, flags[i].take ? ":" : "");
		}
	}
	while (!status &&
	       (code = getopt_long(argc, argv, letters, options, NULL)) != -1) {
		size_t i = 0;

		if (code == 'h') {
			fputs(usage->help, stdout);
			return STATUS_ANSWERED;
		}
		while (flags[i].name && code_of(flags, i) != code)
			i++;
		if (!flags[i].name)
			return fail_usage("see benchctr %s --help",
					  usage->command);
		if (flags[i].given)
			*flags[i].given = true;
		if (flags[i].take)
			status = flags[i].take(&flags[i], optarg);
	}
	return status;
}

enum status take_text(const struct flag *flag, const char *value)
{
	*(const char **)flag->to = value;
	return STATUS_OK;
}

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

enum status take_count(const struct flag *flag, const char *value)
{
	uint64_t *count = flag->to;
	const char *rest = parse_digits(value, count);

	if (rest && !*rest && *count >= 1 && *count <= flag->max)
		return STATUS_OK;
	return fail_usage("--%s: \"%s\" is not a number from 1 to %" PRIu64,
			  flag->name, value, flag->max);
}

enum status take_size(const struct flag *flag, const char *value)
{
	uint64_t *bytes = flag->to;
	static const char *const units[] = { "", "k", "m", "g" };
	const char *unit = parse_digits(value, bytes);

	for (size_t i = 0; unit && i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(unit, units[i]) &&
		    *bytes <= (uint64_t)INT64_MAX >> 10 * i) {
			*bytes <<= 10 * i;
			return STATUS_OK;
		}
	}
	return fail_usage(
		"--%s: \"%s\" is not a size, such as 4096, 64k, 16M or 1G",
		flag->name, value);
}

/* The library parses it, so that it is spelt just as an interval is. */
enum status take_time(const struct flag *flag, const char *value)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (!*value)
		return fail_usage("--%s needs a time, such as 2s", flag->name);
	if (bctr_dump_options_set(&options, "interval", value))
		return fail_usage("--%s: %s", flag->name, bctr_last_error());
	*(uint64_t *)flag->to = options.interval_ns;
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

enum status take_events(const struct flag *flag, const char *value)
{
	if (!value[strspn(value, " \t,")])
		return fail_usage("--events needs a list; see benchctr events");
	return append(flag->to, value);
}

enum status take_filter(const struct flag *flag, const char *value)
{
	struct bctr_dump_options options = { .size = sizeof(options) };

	if (append(flag->to, value))
		return STATUS_FAILED;
	if (bctr_dump_options_set(&options, "filter", *(char **)flag->to))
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
