/* SPDX-License-Identifier: MIT */
/*
 * What we use of libpfm4's ABI, so that building needs none of its files.
 * tests/pmu/libpfm.c compares it with that library's headers.
 */
#ifndef LIB_PMU_LIBPFM_H
#define LIB_PMU_LIBPFM_H

#include <stddef.h>
#include <stdint.h>

enum {
	LIBPFM_INVALID = -2,
	LIBPFM_NOT_FOUND = -4,
	LIBPFM_KERNEL_AND_USER = 1 | 8,
	LIBPFM_FOR_PERF = 1,
	LIBPFM_CORE_PMU = 1,
	LIBPFM_UNIT_MASK = 1,
};

struct libpfm_encoding {
	void *attr;
	uint64_t unused;
	size_t size;
	int rest[4];
};

struct libpfm_pmu {
	const char *name, *description;
	size_t size;
	int id, type, n_events, first_event, unused[3];
	unsigned int is_present : 1, is_default : 1;
};

struct libpfm_event {
	const char *name, *description, *alias;
	size_t size;
	int unused[5], n_attributes, rest[2];
};

struct libpfm_attribute {
	const char *name, *description, *alias;
	size_t size;
	int unused[2], type, rest[5];
};

#endif
