/* SPDX-License-Identifier: MIT */
/* The lengths of windows, by name. Failures are reported here. */
#ifndef TOOLS_REPORT_HTML_WINDOWS_H
#define TOOLS_REPORT_HTML_WINDOWS_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"
#include "tools/report/data.h"

/* Start with zeros. */
struct windows {
	struct by_name names;
	uint64_t others; /* whose names found no room */
};

enum status windows_add(struct windows *windows, const char *name, uint64_t ns);
void put_windows(struct data *data, const struct windows *windows);

#endif
