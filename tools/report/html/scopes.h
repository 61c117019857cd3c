/* SPDX-License-Identifier: MIT */
/* The page's hottest scopes, and their source. Failures are reported here. */
#ifndef TOOLS_REPORT_HTML_SCOPES_H
#define TOOLS_REPORT_HTML_SCOPES_H

#include "tools/report/html/totals.h"
#include "tools/report/measures.h"

/* Makes a user's path fit to be a `folder` below. The caller frees it. */
char *source_folder(const char *path);

/* With a NULL folder, no file is read. */
enum status put_scopes(struct data *data, const struct totals *totals,
		       const char *folder);

/* Puts "lines". The counts are of one file, in order, and one for each line. */
void put_source(struct data *data, const char *folder,
		const struct count *counts, size_t n, size_t max_bytes);

#endif
