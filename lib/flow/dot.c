// SPDX-License-Identifier: MIT
/* Graphviz output. A label is only ever text, whatever bytes it holds. */
#include "lib/core/options.h"
#include "lib/flow/placement.h"

#include <string.h>

/* Graphviz refuses very long runs of text, and very wide nodes. */
#define MAX_COLUMNS 120

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* The bytes of a character that SVG, which is XML, can hold; or else 0. */
static size_t printable_length(const unsigned char *text)
{
	static const uint32_t least[] = { 0, 0x20, 0xa0, 0x800, 0x10000 };
	uint32_t code = text[0];
	size_t length = 1;

	if (code >= 0x7f) {
		if (code < 0xc0 || code > 0xf4)
			return 0;
		length = code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
		code &= 0x7fu >> length;
	}
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff ||
	    (code >= 0xd800 && code <= 0xdfff) || (code | 1) == 0xffff)
		return 0;
	return length;
}

/* Returns how many bytes that took from `text`. */
static size_t write_character(FILE *stream, const char *text)
{
	size_t length = printable_length((const unsigned char *)text);

	if (*text == '"' || *text == '\\')
		fprintf(stream, "\\%c", *text);
	else if (*text == '&')
		fputs("&amp;", stream);
	else if (*text == '\t')
		fputc(' ', stream);
	else if (length)
		fwrite(text, 1, length, stream);
	else
		fputs(REPLACEMENT_CHARACTER, stream);
	return length ?: 1;
}

/* Each line ends with \l, which sets it flush left. */
static void write_lines(FILE *stream, const char *text)
{
	while (text && *text) {
		for (int n = 0; *text && *text != '\n' && n < MAX_COLUMNS; n++)
			text += write_character(stream, text);
		fputs("\\l", stream);
		text += *text == '\n';
	}
}

static void write_block(FILE *stream, const struct bctr_graph *graph,
			uint32_t block, const struct bctr_dot_options *options)
{
	bool covered = graph->blocks[block].covered;

	fprintf(stream, "\tb%u [label=\"%u%s\\n", block, block,
		covered ? " (covered)" : "");
	if (options->label)
		write_lines(stream, options->label(block, options->arg));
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
		write_lines(stream, options->title);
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
