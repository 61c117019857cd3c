// SPDX-License-Identifier: MIT
#include "tools/report/html/windows.h"
#include "lib/base/buckets.h"
#include "tools/report/html/totals.h"

#include <sys/param.h>

#define MAX_NAMES 100

/* A distribution, whose extremes are exact. */
struct lengths {
	struct metric_key key;
	uint64_t count, shortest, longest;
	wide_count sum;
	uint64_t buckets[BCTR_DISTRIBUTION_BUCKETS];
};

static uint32_t bucket_of(uint64_t ns)
{
	unsigned int bits = bucket_bits(BCTR_CELL_DISTRIBUTION);
	unsigned int shift = 63 - __builtin_clzll(ns >> bits | 1);

	return (shift << bits) + (ns >> shift);
}

enum status windows_add(struct windows *windows, const char *name, uint64_t ns)
{
	const struct metric_key key = { METRIC_COUNTER, "", name, "" };
	struct lengths *lengths;

	if (windows->names.n == MAX_NAMES &&
	    !by_name_find(&windows->names, &key)) {
		windows->others++;
		return STATUS_OK;
	}
	lengths = by_name_get(&windows->names, &key, sizeof(*lengths));
	if (!lengths)
		return STATUS_FAILED;
	lengths->shortest = lengths->count++ ? MIN(lengths->shortest, ns) : ns;
	lengths->longest = MAX(lengths->longest, ns);
	lengths->sum += ns;
	lengths->buckets[bucket_of(ns)]++;
	return STATUS_OK;
}

static uint64_t quantile(const struct lengths *lengths,
			 const struct bctr_summary *summary, double q)
{
	uint64_t ns = 0;

	bctr_summary_quantile(summary, q, &ns);
	return MIN(MAX(ns, lengths->shortest), lengths->longest);
}

static void put_lengths(struct data *data, const struct lengths *lengths)
{
	static struct bctr_counter rows[BCTR_DISTRIBUTION_BUCKETS];
	static const struct bctr_counter *buckets[BCTR_DISTRIBUTION_BUCKETS];
	struct bctr_summary summary = {
		.size = sizeof(summary),
		.cell = BCTR_CELL_DISTRIBUTION,
		.flags = lengths->sum >> 64 ? BCTR_SUMMARY_ESTIMATED : 0,
		.count = lengths->count,
		.sum = lengths->sum,
		.mean = (double)lengths->sum / (double)lengths->count,
		.max = lengths->longest,
		.buckets = buckets,
		.n_buckets = ARRAY_SIZE(buckets),
	};

	for (size_t i = 0; i < ARRAY_SIZE(buckets); i++) {
		rows[i].cell = summary.cell;
		rows[i].key = bucket_key(summary.cell, i);
		rows[i].total = lengths->buckets[i];
		buckets[i] = &rows[i];
	}
	summary.p50 = quantile(lengths, &summary, 0.5);
	summary.p90 = quantile(lengths, &summary, 0.9);
	summary.p99 = quantile(lengths, &summary, 0.99);
	put_text(data, "name", lengths->key.name);
	put_text(data, "unit", "ns");
	put_summary(data, &summary);
}

void put_windows(struct data *data, const struct windows *windows)
{
	struct list list = list_begin(data, "windows", SIZE_MAX, 100 * KB);
	uint64_t hidden = windows->others;

	for (size_t i = 0; i < windows->names.n; i++) {
		const struct lengths *lengths = windows->names.entries[i];

		if (list_next(&list))
			put_lengths(data, lengths);
		else
			hidden += lengths->count;
	}
	list_end(&list, list.rows + hidden);
}
