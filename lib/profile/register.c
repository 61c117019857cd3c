// SPDX-License-Identifier: MIT
/* Probes that have their counters, and their shape, in a scope. */
#include "lib/core/block.h"
#include "lib/core/process.h"
#include "lib/profile/shape.h"
#include "lib/scope/scope.h"

#include <stdlib.h>

#define POSITIONS (BCTR_PROBE_ABANDONED_WITHIN + 1)
#define MAX_IN_FAMILY (BCTR_MAX_SCOPE_CELLS - 1)

struct registration {
	struct bctr_scope *scope;
	uint32_t
		*row_of; /* by block; NULL if the shape was too large to keep */
	bctr_id *ids[POSITIONS]; /* by index; NULL if no probe is there */
};

static uint32_t n_places(const struct bctr_probes *probes,
			 enum bctr_probe_position position)
{
	if (position == BCTR_PROBE_ON_EDGE || position == BCTR_PROBE_THROWN)
		return probes->n_edges;
	return position == BCTR_PROBE_ON_ENTRY ? 1 : probes->n_blocks;
}

static bool has_graph(const struct bctr_scope *handle)
{
	const struct store_scope *scope;
	bool found = false;

	bctr_scopes_lock();
	scope = bctr_live_scope(handle);
	if (scope)
		for_each_loan(loan, scope)
			found |= loan->shape != 0;
	unlock_scopes();
	return found;
}

/* A family holds only so many. The first has the shape. */
static int take_ids(struct bctr_probes *probes, const struct shape *shape,
		    size_t size)
{
	struct registration *kept = probes->registration;
	struct bctr_family cells;
	int err = 0;

	for (uint32_t i = 0; i < probes->n_probes; i++) {
		uint32_t n = min_size(probes->n_probes - i, MAX_IN_FAMILY);
		struct bctr_probe *probe = &probes->list[i];
		uint32_t index = probe->edge != NONE ? probe->edge :
						       probe->block;
		char name[sizeof(PROBES_NAME " from 4294967295")];

		if (!i) {
			err = bctr_scope_add_shape(kept->scope, PROBES_NAME, n,
						   shape, size, &cells);
		} else if (!(i % MAX_IN_FAMILY)) {
			snprintf(name, sizeof(name), PROBES_NAME " from %u", i);
			err = bctr_scope_family_register(kept->scope, name, n,
							 NULL, &cells);
		}
		if (err)
			return err;
		probe->id = cells.first + i % MAX_IN_FAMILY;
		kept->ids[probe->position][index == NONE ? 0 : index] =
			probe->id;
	}
	return 0;
}

static int put_in_scope(struct bctr_scope *scope,
			const struct bctr_graph *graph,
			struct bctr_probes *probes, struct scratch *scratch)
{
	static const struct shape too_large;
	struct scratch *arrays = &probes->arrays;
	struct registration *kept = scratch_new(arrays, struct registration, 1);
	const struct shape *shape;

	probes->registration = kept;
	if (!kept || !scope)
		return bctr_note_refusal(scratch_error(arrays));
	if (has_graph(scope))
		return bctr_note_refusal(
			bctr_fail(EEXIST, "the scope has a graph already"));
	kept->scope = scope;
	for (uint32_t i = 0; i < probes->n_probes; i++) {
		enum bctr_probe_position at = probes->list[i].position;

		kept->ids[at] = kept->ids[at] ?:
						scratch_new(arrays, bctr_id,
							    n_places(probes, at));
	}
	kept->row_of = scratch_new(arrays, uint32_t, graph->n_blocks);
	shape = kept->row_of ?
			bctr_pack_shape(graph, probes, kept->row_of, scratch) :
			NULL;
	if (!shape)
		return bctr_note_refusal(
			bctr_fail_memory("a function's profile"));
	if (shape_size(shape) > MAX_SHAPE_SIZE ||
	    probes->n_probes > MAX_IN_FAMILY) {
		shape = &too_large;
		kept->row_of = NULL;
	}
	return take_ids(probes, shape, shape_size(shape));
}

int bctr_probes_register(struct bctr_scope *scope,
			 const struct bctr_graph *graph,
			 const struct bctr_probe_options *options,
			 struct bctr_probes **probes)
{
	struct scratch scratch = { 0 };
	int err;

	bctr_first_use();
	err = bctr_note_refusal(bctr_probes_new(graph, options, probes));
	if (err)
		return err;
	err = put_in_scope(scope, graph, *probes, &scratch);
	bctr_scratch_free(&scratch);
	if (err) {
		bctr_probes_free(*probes);
		*probes = NULL;
	}
	return err;
}

bctr_id bctr_probes_id(const struct bctr_probes *probes,
		       enum bctr_probe_position position, uint32_t index)
{
	const struct registration *kept = probes ? probes->registration : NULL;

	if (!kept || (unsigned int)position >= POSITIONS ||
	    !kept->ids[position] || index >= n_places(probes, position))
		return 0;
	return kept->ids[position][index];
}

static int check_registered(const struct bctr_probes *probes)
{
	if (!probes)
		return bctr_fail_null("the set of probes");
	if (!probes->registration)
		return bctr_fail(
			EINVAL,
			"the probes are not from bctr_probes_register()");
	return 0;
}

int bctr_probes_set_code(const struct bctr_probes *probes, uint32_t block,
			 const void *code, size_t size)
{
	const struct shape_code range = { (uintptr_t)code, size, 0 };
	const struct registration *kept;
	int err = check_registered(probes);

	if (err)
		return err;
	if (block >= probes->n_blocks)
		return bctr_fail(EINVAL, "no block %u in a graph of %u", block,
				 probes->n_blocks);
	if (size > UINT32_MAX)
		return bctr_fail(E2BIG, "the code of block %u is past 4 GiB",
				 block);
	kept = probes->registration;
	if (!kept->row_of)
		return 0;
	return bctr_scope_patch_shape(
		kept->scope, probes->list[0].id,
		sizeof(struct shape) +
			kept->row_of[block] * sizeof(struct shape_block) +
			offsetof(struct shape_block, code),
		&range, sizeof(range));
}

static int read_values(const struct bctr_probes *probes, uint64_t *values)
{
	bool is_live;

	bctr_scopes_lock();
	is_live = bctr_live_scope(probes->registration->scope);
	for (uint32_t i = 0; is_live && i < probes->n_probes; i++) {
		struct store_loan *loan = loan_of(probes->list[i].id);
		const struct store_cell *cell = &loan->cells[i % MAX_IN_FAMILY];

		if (cell == loan->cells)
			bctr_loans_measure(loan, false);
		values[i] = cell->last - load_relaxed(&cell->base);
	}
	unlock_scopes();
	return is_live ? 0 : -ESTALE;
}

int bctr_probes_read(const struct bctr_probes *probes, uint64_t *block_counts,
		     uint64_t *edge_counts, uint64_t *entries)
{
	int err = check_registered(probes);
	uint32_t odd_block;
	uint64_t *values;

	if (err)
		return err;
	values = calloc(probes->n_probes, sizeof(*values));
	if (!values)
		return bctr_fail_memory("reading a profile");
	if (probes->registration->scope)
		err = read_values(probes, values);
	err = err   ?:
		      bctr_derive(probes, values, block_counts, edge_counts,
				  entries, &odd_block);
	free(values);
	if (err || odd_block == NONE)
		return err;
	return bctr_fail(
		EDOM,
		"the counts do not add up at block %u: a frame is live, a probe is not counted, or the graph is not that of the code",
		odd_block);
}
