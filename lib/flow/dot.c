// SPDX-License-Identifier: MIT
/* Graphviz output. A label is only ever text, whatever bytes it holds. */
#include "lib/base/dot.h"
#include "lib/base/sized.h"
#include "lib/flow/placement.h"

#include <string.h>

static void write_block(FILE *stream, const struct bctr_graph *graph,
			uint32_t block, const struct bctr_dot_options *options)
{
	bool covered = graph->blocks[block].covered;

	fprintf(stream, "\tb%u [label=\"%u%s\\n", block, block,
		covered ? " (covered)" : "");
	if (options->label)
		write_dot_lines(stream, options->label(block, options->arg));
	fprintf(stream, "\"%s];\n", covered ? ", peripheries=2" : "");
}

static void write_edge(FILE *stream, const struct bctr_graph *graph,
		       uint32_t number, const struct bctr_placement *placement)
{
	const struct graph_edge *edge = &graph->edges[number];
	uint32_t poll = bctr_placement_poll_of_edge(placement, number);

	fprintf(stream, "\tb%u -> b%u", edge->from, edge->to);
	if (edge->flags & BCTR_EDGE_EXCEPTION)
		fputs(" [style=dashed]", stream);
	if (poll != NONE)
		fprintf(stream, " [label=\"poll %u\", color=red]", poll);
	fputs(";\n", stream);
}

static void write_graph(FILE *stream, const struct bctr_graph *graph,
			const struct bctr_dot_options *options)
{
	const struct bctr_placed_poll *first =
		bctr_placement_poll(options->placement, 0);

	fputs("digraph flow {\n", stream);
	if (options->title) {
		fputs("\tlabelloc=t;\n\tlabel=\"", stream);
		write_dot_lines(stream, options->title);
		fputs("\";\n", stream);
	}
	fputs("\tnode [shape=box, fontname=monospace];\n", stream);
	if (first && first->position == BCTR_POLL_ON_ENTRY)
		fputs("\tprologue [shape=point];\n"
		      "\tprologue -> b0 [label=\"poll 0\", color=red];\n",
		      stream);
	for (uint32_t block = 0; block < graph->n_blocks; block++)
		write_block(stream, graph, block, options);
	for (uint32_t edge = 0; edge < graph->n_edges; edge++)
		write_edge(stream, graph, edge, options->placement);
	fputs("}\n", stream);
}

int bctr_graph_write_dot(const struct bctr_graph *graph, FILE *stream,
			 const struct bctr_dot_options *given)
{
	struct bctr_dot_options options;
	int err;

	if (!graph || !stream)
		return bctr_fail_null(graph ? "the stream" : "the graph");
	err = bctr_read_sized(&options, given, arg, "dot options");
	if (err)
		return err;
	if (options.placement &&
	    (options.placement->n_blocks != graph->n_blocks ||
	     options.placement->n_edges != graph->n_edges))
		return bctr_fail(EINVAL, "the placement is of another graph");
	errno = 0;
	write_graph(stream, graph, &options);
	if (fflush(stream) == 0 && !ferror(stream))
		return 0;
	err = errno ?: EIO;
	return bctr_fail(err, "cannot write the graph: %s", strerror(err));
}
