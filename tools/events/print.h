/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_EVENTS_PRINT_H
#define TOOLS_EVENTS_PRINT_H

#include <stdbool.h>
#include <stddef.h>

struct listed_event {
	char *name;
	char *description;
	char *why; /* "REASON; REMEDY", or "" if it opens with no limit */
	bool opens;
};

/* With `brief`, events that do not open are only named, and only the first. */
void print_events(const struct listed_event *events, size_t n, bool brief);
void print_events_as_json(const struct listed_event *events, size_t n);

#endif
