/* SPDX-License-Identifier: MIT */
/* Adds up the snapshots of different processes. Failures are reported here. */
#ifndef TOOLS_COMMON_SUM_H
#define TOOLS_COMMON_SUM_H

#include "tools/common/cell_names.h"
#include "tools/common/notes.h"

#include <benchctr/snapshot.h>

/* Start with zeros. */
struct sum {
	struct by_name rows;
	struct by_name scopes;
	struct cell_names cell_names;
	struct notes notes;
	struct bctr_snapshot *descriptions; /* it holds only those */
	bool goes_on; /* a part has not ended, or the caller says so */
	uint64_t parts;
	uint64_t start_ns; /* of the first process, since 1970; 0 if unknown */
	uint64_t time_ms; /* of the last snapshot */
	uint64_t longest_ns;
	uint64_t refused;
	uint64_t cpu_ns, peak_bytes;
	bool lacks_usage; /* some process did not say */
};

enum status sum_add(struct sum *sum, const struct bctr_snapshot *part);

/*
 * Gives a snapshot with pid 0, in order of name. Totals and static counts are
 * sums, each delta is its total, and gauges are as level.h says. Its times span
 * all parts. An event that only some parts counted is partial. It has no view
 * by thread. Scopes with the same group, name, parent and location are one.
 */
enum status sum_build(struct sum *sum, uint64_t seq, enum bctr_reason reason,
		      struct bctr_snapshot **snapshot);
void sum_clear(struct sum *sum);

/* For sum_scopes.c. The second returns the library's errors. */
enum status sum_add_rows(struct by_name *rows,
			 const struct bctr_snapshot *part);
int sum_put_rows(struct by_name *rows, uint64_t parts, bool is_over,
		 struct bctr_snapshot *to);
void sum_clear_rows(struct by_name *rows);

/* In it. Likewise. */
enum status sum_add_scopes(struct by_name *scopes,
			   const struct bctr_snapshot *part);
int sum_put_scopes(struct by_name *scopes, struct bctr_snapshot *to);
void sum_clear_scopes(struct by_name *scopes);

#endif
