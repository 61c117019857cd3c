// SPDX-License-Identifier: MIT
/*
 * From a shape and its probes' counts to rows. The shape may be from a file or
 * another process, so every number in it is checked. If it is of no use, or the
 * counts do not add up, the probes have rows too, and so no count is lost.
 */
#include "lib/core/name.h"
#include "lib/profile/shape.h"

#include <benchctr/counter.h>
#include <string.h>

struct lister {
	const struct shape *shape;
	uint32_t flags; /* of each row */
	int (*add)(struct bctr_counter *row, void *arg);
	void *arg;
};

static bool steps_are_sound(const struct shape *shape, size_t n_counts)
{
	uint32_t n_results =
		FIRST_BLOCK_RESULT + shape->n_blocks + shape->n_edges;

	for (uint32_t i = 0; i < shape->n_steps; i++) {
		const struct step *step = &shape_steps(shape)[i];

		if (step->from >= shape->n_vertices ||
		    step->to >= shape->n_vertices ||
		    (step->source >= n_counts && step->source < REST_AT_TO) ||
		    (step->result >= n_results && step->result != NONE))
			return false;
	}
	return shape->n_vertices <= shape->n_steps + 1;
}

static bool is_sound(const struct shape *shape, size_t size, size_t n_counts)
{
	if (size < sizeof(*shape) || shape->version != SHAPE_VERSION ||
	    shape_size(shape) != size || !shape->text_size ||
	    shape_text(shape)[shape->text_size - 1])
		return false;
	for (uint32_t i = 0; i < shape->n_blocks; i++)
		if (shape_blocks(shape)[i].label >= shape->text_size ||
		    shape_blocks(shape)[i].file >= shape->text_size)
			return false;
	for (uint32_t i = 0; i < shape->n_edges; i++)
		if (shape_edges(shape)[i].from >= shape->n_blocks ||
		    shape_edges(shape)[i].to >= shape->n_blocks)
			return false;
	return steps_are_sound(shape, n_counts);
}

void bctr_shape_label(const struct shape *shape, uint32_t from, uint32_t to,
		      char *label)
{
	const struct shape_block *blocks = shape_blocks(shape);
	char joined[2 * MAX_SHOWN_LABEL + sizeof("->")];
	const char *text = shape_text(shape);

	snprintf(joined, sizeof(joined), "%.*s%s%.*s", MAX_SHOWN_LABEL,
		 text + blocks[from].label, to == NONE ? "" : "->",
		 MAX_SHOWN_LABEL, to == NONE ? "" : text + blocks[to].label);
	bctr_escape_name(label, joined, strlen(joined));
}

/* The row of the block `from`, or with `to` that of an edge from it. */
static int add_row(const struct lister *lister, uint64_t count, uint32_t key,
		   uint32_t from, uint32_t to)
{
	const struct shape_block *block = &shape_blocks(lister->shape)[from];
	char label[BCTR_MAX_NAME + 1], file[BCTR_MAX_NAME + 1];
	const char *text = shape_text(lister->shape);
	struct bctr_counter row = {
		.name = to == NONE ? BLOCKS_NAME : EDGES_NAME,
		.total = count,
		.flags = lister->flags,
		.label = label,
		.key = key,
		.file = text[block->file] ? file : NULL,
		.line = block->line,
		.code_size = to == NONE ? block->code.size : 0,
		.code = to == NONE ? block->code.start : 0,
	};

	if (!count)
		return 0;
	bctr_shape_label(lister->shape, from, to, label);
	bctr_escape_name(file, text + block->file, strlen(text + block->file));
	return lister->add(&row, lister->arg);
}

static int add_results(const struct lister *lister, const uint64_t *results)
{
	const struct shape *shape = lister->shape;
	const struct shape_edge *edges = shape_edges(shape);
	struct bctr_counter entries = { .name = ENTRIES_NAME,
					.total = *results++,
					.flags = lister->flags };
	int err = lister->add(&entries, lister->arg);

	for (uint32_t i = 0; i < shape->n_blocks && !err; i++)
		err = add_row(lister, *results++, i, i, NONE);
	for (uint32_t i = 0; i < shape->n_edges && !err; i++)
		err = add_row(lister, *results++, i, edges[i].from,
			      edges[i].to);
	return err;
}

static int add_derived(struct lister *lister, const uint64_t *counts)
{
	const struct shape *shape = lister->shape;
	struct scratch scratch = { 0 };
	uint64_t *surplus = scratch_new(&scratch, uint64_t, shape->n_vertices);
	uint64_t *results = scratch_new(&scratch, uint64_t,
					FIRST_BLOCK_RESULT + shape->n_blocks +
						shape->n_edges);
	int err = scratch_error(&scratch);

	if (!err && bctr_take_steps(shape_steps(shape), shape->n_steps, counts,
				    surplus, results) != OUTSIDE)
		lister->flags = BCTR_COUNTER_INEXACT;
	err = err ?: add_results(lister, results);
	bctr_scratch_free(&scratch);
	return err;
}

static int add_probes(const struct lister *lister, const uint64_t *counts,
		      size_t n)
{
	int err = 0;

	for (size_t i = 0; i < n && !err; i++) {
		char label[sizeof("18446744073709551615")];
		struct bctr_counter row = { .name = PROBES_NAME,
					    .total = counts[i],
					    .label = label,
					    .key = i };

		snprintf(label, sizeof(label), "%zu", i);
		err = lister->add(&row, lister->arg);
	}
	return err;
}

int bctr_shape_rows(const void *shape, size_t size, const uint64_t *counts,
		    size_t n, int (*add)(struct bctr_counter *row, void *arg),
		    void *arg)
{
	struct lister lister = { shape, 0, add, arg };
	int err;

	if (!is_sound(shape, size, n))
		return add_probes(&lister, counts, n);
	err = add_derived(&lister, counts);
	return err || !lister.flags ? err : add_probes(&lister, counts, n);
}
