// SPDX-License-Identifier: MIT
/* The dumper that the BENCHCTR_* variables ask for. */
#include "lib/core/hooks.h"
#include "lib/dump/dumper.h"
#include "lib/dump/settings.h"
#include "lib/pmu/pmu.h"

#include <stdio.h>

/* See lib/core/start.c. */
const char bctr_environment_anchor = 0;

/* Does nothing, and calls no malloc, unless a dump variable is set. */
static void start_dumper(bool from_environment)
{
	BCTR_SIZED(bctr_dump_options, options);
	const char *events = bctr_get_variable("BENCHCTR_EVENTS");
	bool wanted = events;

	if (!from_environment)
		return;
	/* What the machine lacks is no mistake, and the dumps explain it. */
	if (events && bctr_pmu_add(events, true))
		bctr_warn("BENCHCTR_EVENTS");

	for (const struct setting *setting = bctr_dump_settings; setting->name;
	     setting++) {
		const char *value;
		char name[32];

		snprintf(name, sizeof(name), "BENCHCTR_%s", setting->name);
		value = bctr_get_variable(name);
		wanted |= value != NULL;
		if (value && setting->apply(&options, value))
			bctr_ignore_variable(name);
	}
	if (options.signal && bctr_check_signal_free(options.signal)) {
		bctr_ignore_variable("BENCHCTR_SIGNAL");
		options.signal = 0;
	}
	if (wanted && bctr_dumper_start(&options, NULL))
		bctr_warn("no dumps");
}

HOOK_INTO_CORE(.started = start_dumper)
