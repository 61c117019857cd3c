// SPDX-License-Identifier: MIT
#include "lib/base/buckets.h"
#include "tools/report/html/totals.h"

#define MAX_DISTRIBUTIONS 48
/* But a bar is never wider than a power of two, so there can be 65. */
#define MAX_BARS 40

/* The low bits in which the values of one bar differ, as in buckets.h. */
static uint64_t bar_mask(uint64_t value, unsigned int bits)
{
	return UINT64_MAX >> 1 >> __builtin_clzll(value | 1) >> bits;
}

static bool fits(uint64_t low, uint64_t high, unsigned int bits)
{
	for (size_t n = 0; n < MAX_BARS; n++, low++) {
		low |= bar_mask(low, bits);
		if (low >= high)
			return true;
	}
	return false;
}

/* "lowest" starts the first, and each is [highest value, count], even if 0. */
static void put_bars(struct data *data, const struct bctr_summary *summary)
{
	const struct bctr_counter *const *at = summary->buckets;
	const struct bctr_counter *const *end = at + summary->n_buckets;
	unsigned int bits = bucket_bits(summary->cell);
	uint64_t low;

	while (at < end && !(*at)->total)
		at++;
	while (at < end && !end[-1]->total)
		end--;
	low = at < end ? (*at)->key : 0;
	while (at < end && bits && !fits(low, end[-1]->key, bits))
		bits--;
	low &= ~bar_mask(low, bits);
	put_count(data, "lowest", low);
	put_open(data, "bars", '[');
	while (at < end) {
		uint64_t high = low | bar_mask(low, bits);
		wide_count count = 0;

		for (; at < end && (*at)->key <= high; at++)
			count += (*at)->total;
		put_open(data, NULL, '[');
		put_count(data, NULL, high);
		put_count(data, NULL, count);
		put_close(data, ']');
		low = high + 1;
	}
	put_close(data, ']');
}

void put_summary(struct data *data, const struct bctr_summary *summary)
{
	put_count(data, "count", summary->count);
	if (summary->count) {
		put_real(data, "mean", summary->mean);
		put_count(data, "p50", summary->p50);
		put_count(data, "p90", summary->p90);
		put_count(data, "p99", summary->p99);
		put_count(data, "max", summary->max);
	}
	if (!(summary->flags & BCTR_SUMMARY_ESTIMATED))
		put_count(data, "sum", summary->sum);
	if (summary->flags & BCTR_SUMMARY_INEXACT)
		put_flag(data, "inexact", true);
	if (summary->cell == BCTR_CELL_HISTOGRAM)
		put_flag(data, "coarse", true);
	put_bars(data, summary);
}

bool is_summary_shown(const struct totals *totals,
		      const struct bctr_summary *summary)
{
	for (size_t i = 0; i < summary->n_buckets; i++)
		if (is_shown(totals, summary->buckets[i]))
			return true;
	return false;
}

struct listing {
	const struct totals *totals;
	struct list list;
	size_t all;
};

static int put_distribution(const struct bctr_summary *summary, void *arg)
{
	struct listing *listing = arg;
	const struct totals *totals = listing->totals;
	bool wanted = is_summary_shown(totals, summary);

	listing->all += wanted;
	if (wanted && list_next(&listing->list)) {
		put_name(listing->list.data, totals->whole, summary->group,
			 summary->name);
		put_summary(listing->list.data, summary);
	}
	return STATUS_OK;
}

enum status put_distributions(struct data *data, const struct totals *totals)
{
	struct listing listing = {
		.totals = totals,
		.list = list_begin(data, "histograms", MAX_DISTRIBUTIONS,
				   150 * KB),
	};
	enum status status =
		summarize(totals->whole, 0, put_distribution, &listing);

	list_end(&listing.list, listing.all);
	return status;
}
