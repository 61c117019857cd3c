// SPDX-License-Identifier: MIT
/* The BENCHCTR_* variables. A bad one costs one line, and only itself. */
#include "lib/dump/environment.h"
#include "lib/base/error.h"
#include "lib/core/process.h"
#include "lib/dump/dumper.h"
#include "lib/dump/settings.h"
#include "lib/pmu/pmu.h"
#include "lib/symbols/perf_map.h"

#include <benchctr/init.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A blank value is the same as none. */
static const char *get_variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && bctr_trim(value, strlen(value)).length ? value : NULL;
}

static void ignore_variable(const char *name)
{
	char prefix[64];

	snprintf(prefix, sizeof(prefix), "ignoring %s", name);
	bctr_warn(prefix);
}

void bctr_environment_apply_limits(void)
{
	const char *capacity = get_variable("BENCHCTR_CAPACITY");
	uint64_t slots = BCTR_MAX_CAPACITY;

	if (capacity && bctr_parse_capacity(capacity, &slots))
		ignore_variable("BENCHCTR_CAPACITY");
	bctr_process.capacity = min_size(bctr_process.capacity, slots);
	if (bctr_switch_groups_off(get_variable("BENCHCTR_GROUPS_OFF")))
		ignore_variable("BENCHCTR_GROUPS_OFF");
}

void bctr_environment_apply_perf_map(void)
{
	const char *value = get_variable("BENCHCTR_PERF_MAP");
	bool on = false;

	if (value && bctr_parse_switch(value, &on))
		ignore_variable("BENCHCTR_PERF_MAP");
	if (on)
		bctr_perf_map_switch_on();
}

void bctr_environment_start_dumper(void)
{
	struct bctr_dump_options options = { .size = sizeof(options) };
	const char *events = get_variable("BENCHCTR_EVENTS");
	bool wanted = events;

	/* What the machine lacks is no mistake, and the dumps explain it. */
	if (events && bctr_pmu_add(events, true))
		bctr_warn("BENCHCTR_EVENTS");

	for (const struct setting *setting = bctr_dump_settings; setting->name;
	     setting++) {
		const char *value;
		char name[32];

		snprintf(name, sizeof(name), "BENCHCTR_%s", setting->name);
		value = get_variable(name);
		wanted |= value != NULL;
		if (value && setting->apply(&options, value))
			ignore_variable(name);
	}
	if (options.signal && bctr_check_signal_free(options.signal)) {
		ignore_variable("BENCHCTR_SIGNAL");
		options.signal = 0;
	}
	if (wanted && bctr_dumper_start(&options, NULL))
		bctr_warn("no dumps");
}
