/* SPDX-License-Identifier: MIT */
/* What the kernel tells of each PMU, in a folder of that PMU's name. */
#ifndef LIB_PMU_SYSFS_H
#define LIB_PMU_SYSFS_H

#include "lib/pmu/event.h"

#define PMU_FOLDERS "/sys/bus/event_source/devices"
#define SETTING_SIZE 256

/* The first line of a file. False, with errno set, if it cannot be read. */
bool bctr_read_setting(char text[SETTING_SIZE], const char *path_format, ...)
	__attribute__((format(printf, 2, 3)));

/*
 * Visits each named event of `pmu`, or of all PMUs if that is NULL, in the
 * order of their names. A result other than 0 ends it, and is returned.
 */
typedef int (*sysfs_visitor)(const char *pmu, const char *name, void *arg);
int bctr_sysfs_events(const char *pmu, sysfs_visitor visit, void *arg);

#endif
