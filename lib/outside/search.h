/* SPDX-License-Identifier: MIT */
/* Finding each copy of the library in a process's memory, live or in a core. */
#ifndef LIB_OUTSIDE_SEARCH_H
#define LIB_OUTSIDE_SEARCH_H

#include "lib/outside/image.h"

struct anchor_search {
	struct source source;
	struct circumstances known;
	struct bctr_outside_options options;
	uint64_t end_time_ns; /* of a core, since 1970 */
	int32_t pid; /* of a live process, as it sees that itself; else 0 */
	size_t n_copies, n_read;
};

/* Visits the copies that have their anchor in these addresses. */
int bctr_search(struct anchor_search *search, uint64_t start, uint64_t size);

/* The error if none was read, or 0. */
int bctr_search_result(const struct anchor_search *search);

#endif
