// SPDX-License-Identifier: MIT
/* From a graph and its probes to a shape. */
#include "lib/profile/shape.h"

#include <benchctr/counter.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_ROOM sizeof("#4294967295")

struct packer {
	const struct bctr_graph *graph;
	uint32_t *row_of; /* by block */
	uint32_t *edge_row_of; /* by edge */
	uint32_t *file_of; /* by block: the number of its file */
	uint32_t *file_offsets; /* by that number, once it is in the text */
	uint32_t *order;
	int (*compare)(const struct packer *packer, uint32_t a, uint32_t b);
};

static struct block_source source_of(const struct packer *packer,
				     uint32_t block)
{
	const struct block_source *source = packer->graph->blocks[block].source;

	return source ? *source : (struct block_source){ 0 };
}

static int compare_numbers(uint32_t a, uint32_t b)
{
	return (a > b) - (a < b);
}

static int compare_labels(const struct packer *packer, uint32_t a, uint32_t b)
{
	const char *left = source_of(packer, a).label;
	const char *right = source_of(packer, b).label;

	return left || right ? strcmp(left ?: "", right ?: "") :
			       compare_numbers(a, b);
}

static int compare_files(const struct packer *packer, uint32_t a, uint32_t b)
{
	return strcmp(source_of(packer, a).file ?: "",
		      source_of(packer, b).file ?: "");
}

static struct shape_edge ends_of(const struct packer *packer, uint32_t number)
{
	const struct graph_edge *edge = &packer->graph->edges[number];

	return (struct shape_edge){ packer->row_of[edge->from],
				    packer->row_of[edge->to] };
}

static int compare_edges(const struct packer *packer, uint32_t a, uint32_t b)
{
	struct shape_edge left = ends_of(packer, a), right = ends_of(packer, b);

	return compare_numbers(left.from, right.from) ?:
		       compare_numbers(left.to, right.to);
}

static int in_order(const void *left, const void *right, void *arg)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const struct packer *packer = arg;

	return packer->compare(packer, a, b) ?: compare_numbers(a, b);
}

/* Gives equal items one number, as they first appear. Returns how many. */
static uint32_t number_alike(struct packer *packer, uint32_t n,
			     typeof(packer->compare) compare, uint32_t *numbers)
{
	uint32_t *order = packer->order, next = 0;

	for (uint32_t i = 0; i < n; i++)
		order[i] = i;
	packer->compare = compare;
	qsort_r(order, n, sizeof(*order), in_order, packer);
	for (uint32_t i = 0; i < n; i++)
		numbers[order[i]] =
			i && !compare(packer, order[i - 1], order[i]) ?
				numbers[order[i - 1]] :
				order[i];
	for (uint32_t i = 0; i < n; i++)
		numbers[i] = numbers[i] == i ? next++ : numbers[numbers[i]];
	return next;
}

static size_t most_text(const struct packer *packer)
{
	uint32_t n_files = 0;
	size_t size = 1;

	for (uint32_t i = 0; i < packer->graph->n_blocks; i++) {
		struct block_source source = source_of(packer, i);

		size += strnlen(source.label ?: "", MAX_LABEL) + NUMBER_ROOM;
		if (packer->file_of[i] == n_files) {
			size += strnlen(source.file ?: "", BCTR_MAX_NAME) + 1;
			n_files++;
		}
	}
	return size;
}

/* Returns its offset. Unless it is NONE, `number` makes it unique. */
static uint32_t add_text(struct shape *shape, const char *text, size_t most,
			 uint32_t number)
{
	char *start = shape_text(shape) + shape->text_size;
	char *end = mempcpy(start, text, strnlen(text, most));

	if (number != NONE)
		end += snprintf(end, NUMBER_ROOM, "#%u", number);
	shape->text_size += end - start + 1;
	return start - shape_text(shape);
}

static void pack_block(const struct packer *packer, struct shape *shape,
		       uint32_t number)
{
	struct shape_block *block =
		&shape_blocks(shape)[packer->row_of[number]];
	uint32_t *file = &packer->file_offsets[packer->file_of[number]];
	struct block_source source = source_of(packer, number);
	bool is_whole = source.label && strlen(source.label) <= MAX_LABEL;

	if (block->label)
		return;
	block->label = add_text(shape, source.label ?: "", MAX_LABEL,
				is_whole ? NONE : number);
	if (source.file && !*file)
		*file = add_text(shape, source.file, BCTR_MAX_NAME, NONE);
	block->file = *file;
	block->line = source.line;
}

static void pack_steps(const struct packer *packer, struct shape *shape,
		       const struct bctr_probes *probes)
{
	for (uint32_t i = 0; i < probes->n_steps; i++) {
		struct step step = probes->steps[i];
		uint32_t block = step.result - FIRST_BLOCK_RESULT;
		uint32_t edge = block - probes->n_blocks;

		if (block < probes->n_blocks)
			step.result =
				FIRST_BLOCK_RESULT + packer->row_of[block];
		else if (edge < probes->n_edges)
			step.result = FIRST_BLOCK_RESULT + shape->n_blocks +
				      packer->edge_row_of[edge];
		shape_steps(shape)[i] = step;
	}
}

struct shape *bctr_pack_shape(const struct bctr_graph *graph,
			      const struct bctr_probes *probes,
			      uint32_t *row_of, struct scratch *scratch)
{
	struct packer packer = {
		.graph = graph,
		.row_of = row_of,
		.edge_row_of = scratch_new(scratch, uint32_t, graph->n_edges),
		.file_of = scratch_new(scratch, uint32_t, graph->n_blocks),
		.file_offsets = scratch_new(scratch, uint32_t, graph->n_blocks),
		.order = scratch_new(scratch, uint32_t,
				     graph->n_blocks + graph->n_edges),
	};
	struct shape *shape, header = { .version = SHAPE_VERSION,
					.n_steps = probes->n_steps,
					.n_vertices = probes->n_vertices,
					.text_size = 1 };

	if (scratch->failed)
		return NULL;
	header.n_blocks =
		number_alike(&packer, graph->n_blocks, compare_labels, row_of);
	header.n_edges = number_alike(&packer, graph->n_edges, compare_edges,
				      packer.edge_row_of);
	number_alike(&packer, graph->n_blocks, compare_files, packer.file_of);
	shape = bctr_scratch_take(scratch,
				  shape_size(&header) + most_text(&packer), 1);
	if (!shape)
		return NULL;
	*shape = header;
	for (uint32_t i = 0; i < graph->n_blocks; i++)
		pack_block(&packer, shape, i);
	for (uint32_t i = 0; i < graph->n_edges; i++)
		shape_edges(shape)[packer.edge_row_of[i]] = ends_of(&packer, i);
	pack_steps(&packer, shape, probes);
	return shape;
}
