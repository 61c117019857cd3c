// SPDX-License-Identifier: MIT
/* Making weights, and those of one live scope. */
#include "lib/scope/scope.h"
#include "lib/weights/weights.h"

#include <stdlib.h>

int bctr_weights_new(struct bctr_snapshot **weights)
{
	BCTR_SIZED(bctr_snapshot_info, info, .reason = BCTR_REASON_REQUEST);

	return bctr_snapshot_new(&info, weights);
}

int bctr_weights_add_scope(struct bctr_snapshot *weights, const char *group,
			   const char *name, struct bctr_snapshot **share)
{
	BCTR_SIZED(bctr_scope_info, info, .group = group, .name = name,
		   .id = weights->n_scopes + 1);

	return bctr_snapshot_add_scope(weights, &info, share);
}

int bctr_weights_add_row(struct bctr_counter *row, void *share)
{
	int err;

	if (!row->total)
		return 0;
	row->size = sizeof(*row);
	row->group = bctr_snapshot_get_scope_info(share)->group;
	err = bctr_snapshot_add_counter(share, row);
	/* Two labels can look alike once they are escaped. */
	return err == -EEXIST ? 0 : err;
}

static int add_shaped_loan(struct bctr_snapshot *share, struct store_loan *loan)
{
	const struct store_bytes *shape = chunk_at(loan->shape);
	uint64_t *counts = calloc(loan->n_cells, sizeof(*counts));
	int err;

	if (!counts)
		return bctr_fail_memory("reading a profile");
	bctr_loans_measure(loan, false);
	for (uint32_t i = 0; i < loan->n_cells; i++)
		counts[i] = loan->cells[i].last -
			    load_relaxed(&loan->cells[i].base);
	err = bctr_shape_rows(shape->bytes, shape->length, counts,
			      loan->n_cells - 1, bctr_weights_add_row, share);
	free(counts);
	return err;
}

/* Expects the lock of scopes. */
static int add_live_scope(struct bctr_snapshot *weights,
			  const struct bctr_scope *handle)
{
	const struct store_scope *scope = bctr_live_scope(handle);
	struct bctr_snapshot *share;
	int err;

	if (!scope)
		return -ESTALE;
	err = bctr_weights_add_scope(weights, text_at(scope->group),
				     text_at(scope->name), &share);
	for_each_loan(loan, scope)
		if (!err && loan->shape)
			err = add_shaped_loan(share, loan);
	return err;
}

int bctr_weights_take(struct bctr_scope *scope, struct bctr_snapshot **result)
{
	struct bctr_snapshot *weights;
	int err = bctr_weights_new(&weights);

	if (!err && scope) {
		bctr_scopes_lock();
		err = add_live_scope(weights, scope);
		unlock_scopes();
	}
	return bctr_snapshot_finish(weights, err, result);
}
