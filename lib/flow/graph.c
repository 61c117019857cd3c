// SPDX-License-Identifier: MIT
/* Building a graph. */
#include "lib/flow/graph.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"

#include <stdlib.h>
#include <string.h>

/* Of blocks, and of edges. */
#define MAX_COUNT (1u << 27)

static const struct graph_block empty_block = {
	.first_edge = NONE,
	.last_edge = NONE,
	.handler = NONE,
};

static int fail_limit(const char *what)
{
	return bctr_fail(E2BIG, "a graph can have at most %u %s", MAX_COUNT,
			 what);
}

static int check_block(const struct bctr_graph *graph, uint32_t block)
{
	if (!graph)
		return bctr_fail_null("the graph");
	if (block >= graph->n_blocks)
		return bctr_fail(EINVAL, "no block %u in a graph of %u", block,
				 graph->n_blocks);
	return 0;
}

/* The array with room for one more, or NULL, and then it is as it was. */
static void *make_room_in_graph(void *array, uint32_t count, uint32_t *room,
				size_t size)
{
	uint32_t more = 2 * count + 8;

	if (count < *room)
		return array;
	array = realloc(array, more * size);
	if (array)
		*room = more;
	return array;
}

int bctr_graph_new(uint32_t n_blocks, struct bctr_graph **result)
{
	struct bctr_graph *graph;

	if (!result)
		return bctr_fail_null("the place for the graph");
	*result = NULL;
	if (!n_blocks)
		return bctr_fail(EINVAL, "a graph needs an entry block");
	if (n_blocks > MAX_COUNT)
		return fail_limit("blocks");
	graph = calloc(1, sizeof(*graph));
	if (graph)
		graph->blocks = malloc(n_blocks * sizeof(*graph->blocks));
	if (!graph || !graph->blocks) {
		free(graph);
		return bctr_fail_memory("a graph");
	}
	for (uint32_t block = 0; block < n_blocks; block++)
		graph->blocks[block] = empty_block;
	graph->n_blocks = graph->block_room = n_blocks;
	*result = graph;
	return 0;
}

void bctr_graph_free(struct bctr_graph *graph)
{
	if (!graph)
		return;
	for (uint32_t block = 0; block < graph->n_blocks; block++)
		free(graph->blocks[block].source);
	free(graph->blocks);
	free(graph->edges);
	free(graph);
}

int bctr_graph_add_block(struct bctr_graph *graph)
{
	struct graph_block *blocks;

	if (!graph)
		return bctr_fail_null("the graph");
	if (graph->n_blocks == MAX_COUNT)
		return fail_limit("blocks");
	blocks = make_room_in_graph(graph->blocks, graph->n_blocks,
				    &graph->block_room, sizeof(*blocks));
	if (!blocks)
		return bctr_fail_memory("another block");
	graph->blocks = blocks;
	blocks[graph->n_blocks] = empty_block;
	return graph->n_blocks++;
}

int bctr_graph_add_edge(struct bctr_graph *graph, uint32_t from, uint32_t to,
			uint32_t flags)
{
	struct graph_block *source;
	struct graph_edge *edges;
	uint32_t edge;
	int err = check_block(graph, from);

	if (!err)
		err = check_block(graph, to);
	if (!err)
		err = bctr_check_flags(flags, BCTR_EDGE_EXCEPTION, 0, "edge");
	if (err)
		return err;
	edge = graph->n_edges;
	if (edge == MAX_COUNT)
		return fail_limit("edges");
	edges = make_room_in_graph(graph->edges, edge, &graph->edge_room,
				   sizeof(*edges));
	if (!edges)
		return bctr_fail_memory("another edge");
	graph->edges = edges;
	edges[edge] = (struct graph_edge){ from, to, NONE, flags, 0 };

	source = &graph->blocks[from];
	if (source->last_edge == NONE)
		source->first_edge = edge;
	else
		edges[source->last_edge].next = edge;
	source->last_edge = edge;
	if ((flags & BCTR_EDGE_EXCEPTION) && !source->handler_known) {
		source->handler = to;
		source->handler_known = true;
	}
	return graph->n_edges++;
}

int bctr_graph_set_covered(struct bctr_graph *graph, uint32_t block)
{
	int err = check_block(graph, block);

	if (!err)
		graph->blocks[block].covered = true;
	return err;
}

int bctr_graph_set_handler(struct bctr_graph *graph, uint32_t block,
			   uint32_t handler)
{
	int err = check_block(graph, block);

	if (!err && handler != NONE)
		err = check_block(graph, handler);
	if (err)
		return err;
	graph->blocks[block].handler = handler;
	graph->blocks[block].handler_known = true;
	return 0;
}

int bctr_graph_describe(struct bctr_graph *graph, uint32_t block,
			const char *label, const char *file, uint32_t line)
{
	size_t label_size = label && *label ? strlen(label) + 1 : 0;
	size_t file_size = file && *file ? strlen(file) + 1 : 0;
	struct block_source *source;
	int err = check_block(graph, block);
	char *text;

	if (err)
		return err;
	source = malloc(sizeof(*source) + label_size + file_size);
	if (!source)
		return bctr_fail_memory("a block's label");
	text = (char *)(source + 1);
	source->label = label_size ? memcpy(text, label, label_size) : NULL;
	source->file = file_size ? memcpy(text + label_size, file, file_size) :
				   NULL;
	source->line = line;
	free(graph->blocks[block].source);
	graph->blocks[block].source = source;
	return 0;
}

uint32_t bctr_graph_block_count(const struct bctr_graph *graph)
{
	return graph ? graph->n_blocks : 0;
}

uint32_t bctr_graph_edge_count(const struct bctr_graph *graph)
{
	return graph ? graph->n_edges : 0;
}

int bctr_graph_edge(const struct bctr_graph *graph, uint32_t edge,
		    uint32_t *from, uint32_t *to)
{
	if (!graph)
		return bctr_fail_null("the graph");
	if (edge >= graph->n_edges)
		return bctr_fail(EINVAL, "no edge %u in a graph of %u", edge,
				 graph->n_edges);
	if (from)
		*from = graph->edges[edge].from;
	if (to)
		*to = graph->edges[edge].to;
	return 0;
}
