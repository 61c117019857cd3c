/* SPDX-License-Identifier: MIT */
/* Prints a model's values on standard output, each row as it comes. */
#ifndef TOOLS_MODEL_TABLE_H
#define TOOLS_MODEL_TABLE_H

#include "tools/model/model.h"

struct row {
	uint64_t number; /* from 1; 0 for the Total, which has no start */
	uint64_t start;
	const struct bctr_snapshot_info *info; /* NULL for the Total */
};

struct table {
	const struct model *model;
	bool shares; /* in every row, where the format would leave them out */
	enum bctr_format format;
};

/* Puts any header before row 1. */
void table_print(const struct table *table, struct row row);

#endif
