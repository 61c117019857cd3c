// SPDX-License-Identifier: MIT
/*
 * A flag is checked and then put in the environment. So there is one dumper,
 * the library's, and every variable that no flag overrides still applies.
 */
#include "dumps.h"

#include <benchctr/dump.h>
#include <stdlib.h>
#include <string.h>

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

enum status set_dump_flag(const char *flag, const char *value)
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

enum status dump_by_default(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		const char *value = getenv(settings[i].variable);

		/* To the library, a blank value is the same as none. */
		if (value && value[strspn(value, " \t\n\v\f\r")])
			return STATUS_OK;
	}
	if (bctr_dumper_start(NULL, NULL))
		return fail("%s", bctr_last_error());
	return STATUS_OK;
}
