/* SPDX-License-Identifier: MIT */
/* How dumps spell the library's enums. */
#ifndef TOOLS_COMMON_WORDS_H
#define TOOLS_COMMON_WORDS_H

#include <benchctr/snapshot.h>

static const char *const reason_words[] = {
	[BCTR_REASON_REQUEST] = "request",   [BCTR_REASON_SIGNAL] = "signal",
	[BCTR_REASON_INTERVAL] = "interval", [BCTR_REASON_WINDOW] = "window",
	[BCTR_REASON_EXIT] = "exit",
};

static const char *const status_words[] = {
	[BCTR_EVENT_OK] = "ok",
	[BCTR_EVENT_SCALED] = "scaled",
	[BCTR_EVENT_PARTIAL] = "partial",
	[BCTR_EVENT_UNAVAILABLE] = "unavailable",
};

static const char *const cell_words[] = {
	[BCTR_CELL_NONE] = "none",
	[BCTR_CELL_FAMILY] = "family",
	[BCTR_CELL_HISTOGRAM] = "histogram",
	[BCTR_CELL_TYPE_PROFILE] = "type_profile",
	[BCTR_CELL_DISTRIBUTION] = "distribution",
};

#endif
