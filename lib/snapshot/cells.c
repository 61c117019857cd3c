// SPDX-License-Identifier: MIT
/* Turning a new snapshot's rows into labelled cells. */
#include "lib/base/error.h"
#include "lib/family/label.h"
#include "lib/snapshot/snapshot.h"

static int describe(struct bctr_snapshot *snapshot, struct bctr_counter *row,
		    bool may_call)
{
	struct counter *cell = bctr_counter(row->id);
	char stand_in[LABEL_SIZE];
	int result = bctr_resolve_label(row->id, may_call, stand_in);

	if (result < 0)
		return result;
	snapshot->owns_names |= result;
	row->label = result ? bctr_snapshot_keep(snapshot, stand_in) :
			      bctr_label_of(row->id);
	row->key = bctr_cell_key(row->id);
	row->cell = cell->family->kind;
	if (bctr_is_overflow(row->id))
		row->flags |= BCTR_COUNTER_OVERFLOW;
	return row->label ? 0 : -ENOMEM;
}

static int label_rows(struct bctr_snapshot *snapshot, bool may_call)
{
	struct bctr_counter *rows = snapshot->counters.rows;
	size_t kept = 0;
	int err = 0;

	for (size_t i = 0; !err && i < snapshot->counters.n; i++) {
		struct counter *counter = bctr_counter(rows[i].id);

		if (counter->family) {
			/* It stays if it returns to 0, as it has a delta. */
			if (rows[i].total || rows[i].static_count)
				store_relaxed(&counter->has_counted, true);
			else if (!load_relaxed(&counter->has_counted))
				continue;
			err = describe(snapshot, &rows[i], may_call);
		}
		if (kept++ != i)
			rows[kept - 1] = rows[i];
	}
	bctr_table_truncate(&snapshot->counters, kept);
	return err;
}

int bctr_snapshot_label_cells(struct bctr_snapshot *snapshot, bool may_call)
{
	int err = 0;

	/* Shares first: a total may be 0 where they are not. */
	for (size_t i = 0; !err && i < snapshot->n_shares; i++)
		err = label_rows(snapshot->shares[i], may_call);
	return err ?: label_rows(snapshot, may_call);
}
