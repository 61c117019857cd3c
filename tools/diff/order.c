// SPDX-License-Identifier: MIT
/* Puts each number's rows together, and ends them with a geometric mean. */
#include "tools/diff/diff.h"

#include <stdlib.h>
#include <sys/param.h>

/* One number, over all benchmarks. */
struct geomean {
	struct metric_key key;
	struct series sides[SIDES];
	long double values[SIDES];
	long double logs[SIDES];
	size_t n, left_out;
	enum verdict verdict; /* the strongest of its rows' */
	double weight;
};

static enum status add_to_geomean(struct diff *diff, const struct change *row)
{
	struct geomean *mean =
		by_name_get(&diff->geomeans, key_of(row), sizeof(*mean));
	const long double medians[] = {
		samples_median(&row->sides[OLD]->samples),
		samples_median(&row->sides[NEW]->samples),
	};

	if (!mean)
		return STATUS_FAILED;
	mean->weight = fmax(mean->weight, fabsl(row->size));
	if (medians[OLD] <= 0 || medians[NEW] <= 0) {
		mean->left_out++;
		return STATUS_OK;
	}
	for (enum side side = 0; side < SIDES; side++) {
		mean->sides[side] = *row->sides[side];
		mean->logs[side] += logl(medians[side]);
	}
	mean->verdict = MAX(mean->verdict, MIN(row->verdict, VERDICT_CHANGED));
	mean->n++;
	return STATUS_OK;
}

/* It does not gate: it cannot be past a threshold unless one of its rows is. */
static struct change as_row(struct geomean *mean)
{
	long double size;

	for (enum side side = 0; side < SIDES; side++) {
		/* A double drops the error that the logarithms brought. */
		mean->values[side] = (double)expl(mean->logs[side] / mean->n);
		mean->sides[side].samples =
			(struct samples){ &mean->values[side], 1, 0 };
		mean->sides[side].quality = QUALITY_OK;
	}
	size = mean->values[NEW] - mean->values[OLD];
	return (struct change){
		.sides = { &mean->sides[OLD], &mean->sides[NEW] },
		.benchmark = "(geomean)",
		.is_geomean = true,
		.verdict = mean->verdict,
		.has_size = true,
		.reason = mean->left_out ? "of those above 0 on both sides" :
					   NULL,
		.size = size,
		.percent = 100 * size / mean->values[OLD],
	};
}

static enum status add_geomeans(struct diff *diff)
{
	struct change *changes;

	for (size_t i = 0; i < diff->n_changes; i++)
		if (add_to_geomean(diff, &diff->changes[i]))
			return STATUS_FAILED;
	changes = reallocarray(diff->changes,
			       diff->n_changes + diff->geomeans.n + 1,
			       sizeof(*changes));
	if (!changes)
		return fail("out of memory");
	diff->changes = changes;
	for (size_t i = 0; i < diff->geomeans.n; i++) {
		struct geomean *mean = diff->geomeans.entries[i];

		if (mean->n > 1)
			changes[diff->n_changes++] = as_row(mean);
	}
	return STATUS_OK;
}

/* Counts go by size, and what is worked out keeps the order that it has. */
static int by_number_then_benchmark(const void *left, const void *right)
{
	const struct change *a = left, *b = right;
	const struct series *first = a->sides[OLD], *second = b->sides[OLD];
	struct metric_key whole = first->key;
	int order = (int)first->key.kind - (int)second->key.kind;

	if (!order && whole.kind <= METRIC_EVENT)
		order = (a->weight < b->weight) - (a->weight > b->weight);
	whole.label = second->key.label;
	if (!order && whole.kind == KIND_DISTRIBUTION)
		order = compare_keys(&whole, &second->key);
	order = order ?: first->place - second->place;
	order = order ?: compare_keys(&first->key, &second->key);
	return order ?: (a->index > b->index) - (a->index < b->index);
}

enum status diff_order(struct diff *diff)
{
	if (diff->n_benchmarks > 1 && add_geomeans(diff))
		return STATUS_FAILED;
	for (size_t i = 0; i < diff->n_changes; i++) {
		struct change *change = &diff->changes[i];
		const struct geomean *mean =
			by_name_find(&diff->geomeans, key_of(change));

		change->weight = mean ? mean->weight : fabsl(change->size);
		change->index = i;
	}
	qsort(diff->changes, diff->n_changes, sizeof(*diff->changes),
	      by_number_then_benchmark);
	return STATUS_OK;
}
