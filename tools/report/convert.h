/* SPDX-License-Identifier: MIT */
/* Streams the dumps of many files to one output. */
#ifndef TOOLS_REPORT_CONVERT_H
#define TOOLS_REPORT_CONVERT_H

#include "tools/common/formats.h"

struct conversion {
	char *const *files;
	size_t n_files;
	const char *output;
	const char *source; /* the folder that a page may quote, or NULL */
	char *filter;
	enum bctr_format format;
	enum bctr_rank by;
	bool merge;
	uint32_t max_rows;
};

/* Reports its failure. The filter may be NULL. */
enum status apply_filter(struct bctr_snapshot *snapshot, const char *filter);

enum status convert(const struct conversion *conversion);

#endif
