/* SPDX-License-Identifier: MIT */
/*
 * Stands in for PMUs that the machine lacks: plain files for sysfs, and for the
 * driver a function that sees each perf_event_open() first.
 */
#ifndef TESTS_PMU_MACHINE_H
#define TESTS_PMU_MACHINE_H

#include "tests/pmu/support.h"

#include <linux/perf_event.h>

enum {
	BIG_TYPE = 100,
	LITTLE_TYPE,
	UNCORE_TYPE,
	MSR_TYPE
};

/*
 * Gives this process the PMUs cpu, uncore and msr, and if hybrid also big and
 * little. Each reports a skip and returns false if it cannot.
 */
bool pretend_pmus(bool hybrid);
bool pretend_paranoia(const char *level);

/*
 * Returns an errno, or 0 to have the real kernel count page faults in the
 * event's place. `leader` is NULL for an event that leads.
 */
extern int (*driver)(const struct perf_event_attr *attr,
		     const struct perf_event_attr *leader);

/* The latest that the driver took. */
extern struct perf_event_attr accepted;

/* How often the library has mapped an event's page, as it must for rdpmc. */
extern int pages_mapped;

#endif
