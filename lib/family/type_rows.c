// SPDX-License-Identifier: MIT
/* Reading a type profile, as probabilities. */
#include "lib/family/handle.h"
#include "lib/family/label.h"

#include <benchctr/type_profile.h>
#include <stdlib.h>
#include <string.h>

#define CERTAIN (UINT32_C(1) << 31)

/* The key 0, the rows, and the rest. */
#define MAX_CELLS (BCTR_MAX_TYPE_ROWS + 2)

typedef unsigned __int128 uint128;

static int by_count_then_key(const void *left, const void *right)
{
	const struct bctr_type_row *a = left, *b = right;

	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return (a->key > b->key) - (a->key < b->key);
}

/*
 * Rounds down, then gives the units that are left to the largest remainders.
 * So the sum is exact, each is within a unit, and the order is kept.
 */
static void apportion(struct bctr_type_row *rows, size_t n)
{
	uint128 total = 0, remainders[MAX_CELLS];
	uint32_t left = CERTAIN;

	for (size_t i = 0; i < n; i++)
		total += rows[i].count;
	if (!total) {
		rows[n - 1].probability = CERTAIN;
		return;
	}
	for (size_t i = 0; i < n; i++) {
		uint128 scaled = (uint128)rows[i].count * CERTAIN;

		rows[i].probability = scaled / total;
		remainders[i] = scaled % total;
		left -= rows[i].probability;
	}
	for (; left; left--) {
		size_t largest = 0;

		for (size_t i = 1; i < n; i++)
			if (remainders[i] > remainders[largest])
				largest = i;
		rows[largest].probability++;
		remainders[largest] = 0;
	}
}

int bctr_type_profile_read(const struct bctr_type_profile *profile,
			   struct bctr_type_row *rows, size_t max,
			   struct bctr_type_row *rest)
{
	const struct bctr_family *cells = profile ? &profile->cells : NULL;
	struct bctr_type_row all[MAX_CELLS];
	uint64_t others;
	size_t n = 0;
	int err =
		check_handle(cells, BCTR_CELL_TYPE_PROFILE, "the type profile");

	if (err)
		return err;
	if (max && !rows)
		return bctr_fail_null("the array of rows");
	for (bctr_id id = cells->first; id < cells->first + cells->n; id++) {
		uint64_t count = bctr_read(id);

		if (count)
			all[n++] = (struct bctr_type_row){
				.key = bctr_cell_key(id), .count = count
			};
	}
	qsort(all, n, sizeof(all[0]), by_count_then_key);
	others = bctr_read(cells->first + cells->n);
	while (n > max)
		others += all[--n].count;
	all[n] = (struct bctr_type_row){ .count = others };
	apportion(all, n + 1);
	if (n)
		memcpy(rows, all, n * sizeof(all[0]));
	if (rest)
		*rest = all[n];
	return n;
}
