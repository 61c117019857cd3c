/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMAT_TEXT_H
#define LIB_FORMAT_TEXT_H

#include "lib/format/format.h"

struct page {
	FILE *out;
	const struct bctr_snapshot *part; /* whose rows are being written */
	size_t max_rows;
	double seconds; /* that the deltas cover */
	bool by_delta; /* a window is about its deltas, not the totals */
	int width; /* of a column of counts */
	const char *caption; /* after the group, in a title; or NULL */
	bool any_inexact;
};

struct text_row {
	uint64_t weight;
	const struct bctr_counter *counter;
};

static inline uint64_t weight(const struct page *page,
			      const struct bctr_counter *row)
{
	return page->by_delta ? row->delta : row->total;
}

/* Sorts the part's counters into tables, and writes those. */
int bctr_text_put_counters(struct page *page, const struct bctr_snapshot *part);
void bctr_text_put_table(struct page *page, const struct bctr_counter *title,
			 const struct text_row *rows, size_t n);
int bctr_text_put_summaries(struct page *page);

/* With the name's description, if it has one. */
void bctr_text_end_line(const struct page *page, const char *group,
			const char *name);

/* Shows a '?' for each character of `name` that would reorder the line. */
void bctr_text_put(FILE *out, const char *before, const char *name,
		   const char *after);

/* The columns from `total` to `rate`. */
void bctr_text_put_amounts(const struct page *page, uint64_t total,
			   uint64_t delta, const char *unit);
void bctr_text_put_events(const struct page *page,
			  const struct bctr_snapshot *snapshot);

#endif
