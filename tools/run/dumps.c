// SPDX-License-Identifier: MIT
/*
 * A flag is checked and then put in the environment. So there is one dumper,
 * the library's, and every variable that no flag overrides still applies.
 */
#include "tools/common/formats.h"
#include "tools/run/run.h"

#include <benchctr/dump.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct setting {
	const char *flag;
	const char *variable;
	const char *option; /* for bctr_dump_options_set(), if it is one */
} settings[] = {
	{ "output", "BENCHCTR_OUTPUT", "output" },
	{ "format", "BENCHCTR_FORMAT", "format" },
	{ "interval", "BENCHCTR_INTERVAL", "interval" },
	{ "signal", "BENCHCTR_SIGNAL", "signal" },
	{ "filter", "BENCHCTR_FILTER", "filter" },
	{ "rows", "BENCHCTR_ROWS", "rows" },
	{ "by-thread", "BENCHCTR_THREADS", "threads" },
	{ "children", "BENCHCTR_CHILDREN", "children" },
	{ "events", "BENCHCTR_EVENTS", NULL },
};

enum status set_variable(const char *flag, const char *value)
{
	struct bctr_dump_options trial = { .size = sizeof(trial) };

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		const struct setting *setting = &settings[i];

		if (strcmp(flag, setting->flag) != 0)
			continue;
		if (setting->option &&
		    bctr_dump_options_set(&trial, setting->option, value))
			return fail_usage("--%s: %s", flag, bctr_last_error());
		if (setenv(setting->variable, value, 1))
			return fail("out of memory");
		return STATUS_OK;
	}
	return fail_usage("--%s is not a dump setting", flag);
}

/* A flag replaces its variable, but a second one adds to the first. */
enum status take_setting(const struct flag *flag, const char *value)
{
	static char *filter, *events;
	struct flag list = { .to = &filter };

	if (!strcmp(flag->name, "filter"))
		return take_filter(&list, value) ?:
						   set_variable("filter", filter);
	list.to = &events;
	if (!strcmp(flag->name, "events") && *value)
		return take_events(&list, value) ?:
						   set_variable("events", events);
	return set_variable(flag->name, value);
}

enum status settle_dump_format(void)
{
	enum bctr_format format = BCTR_FORMAT_DEFAULT;
	const char *given = getenv("BENCHCTR_FORMAT") ?: "";
	char path[PATH_MAX];

	if (given[strspn(given, " \t")] || !get_dump_path(path))
		return STATUS_OK;
	return settle_format(path, BCTR_FORMAT_GRAAL, &format) ?:
		       set_variable("format", format_name(format));
}

bool get_dump_path(char path[PATH_MAX])
{
	const char *from = getenv("BENCHCTR_OUTPUT") ?: "";
	char *end = path;

	while (isspace((unsigned char)*from))
		from++;
	for (; *from && end - path < PATH_MAX - 12; from++) {
		if (from[0] == '%' && from[1] == 'p') {
			end += snprintf(end, 12, "%d", getpid());
			from++;
		} else {
			from += from[0] == '%' && from[1] == '%';
			*end++ = *from;
		}
	}
	while (end > path && isspace((unsigned char)end[-1]))
		end--;
	*end = '\0';
	return *path && strcmp(path, "-") != 0 &&
	       strcasecmp(path, "stdout") != 0 &&
	       strcasecmp(path, "stderr") != 0;
}

static bool dumps_asked_for(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		const char *value = getenv(settings[i].variable);

		/* To the library, a blank value is the same as none. */
		if (value && value[strspn(value, " \t\n\v\f\r")])
			return true;
	}
	return false;
}

/* Returns 1 if a dump with this filter would have a counter, or an error. */
static int selects_a_counter(const char *filter)
{
	struct bctr_snapshot *snapshot;
	int result = bctr_snapshot_take(NULL, &snapshot);

	if (result)
		return result;
	result = bctr_snapshot_filter(snapshot, filter) ?:
			 bctr_snapshot_counter(snapshot, 0) != NULL;
	bctr_snapshot_free(snapshot);
	return result;
}

enum status dump_by_default(bool is_profiled)
{
	/* The profile has an output of its own. */
	const char *filter = is_profiled ? "-profile" : NULL;
	const struct bctr_dump_options options = { .size = sizeof(options),
						   .filter = filter };
	int result = dumps_asked_for() ? 0 : selects_a_counter(filter);

	if (result > 0)
		result = bctr_dumper_start(&options, NULL);
	return result ? fail("%s", bctr_last_error()) : STATUS_OK;
}
