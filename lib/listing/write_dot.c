// SPDX-License-Identifier: MIT
/* A profile for Graphviz: a cluster per function, and hot blocks dark. */
#include "lib/base/dot.h"
#include "lib/listing/write.h"

/* Graphviz's scheme ylorrd9 goes from pale yellow, 1, to dark red. */
#define N_SHADES 9
#define FIRST_DARK_SHADE 7

struct drawing {
	FILE *out;
	uint64_t hottest; /* of all functions, so that their shades compare */
	const struct bctr_profile_function *function;
	uint32_t next_call; /* of that function */
};

/* Counts span many orders of magnitude, so a shade is a factor of four. */
static unsigned int shade_of(const struct drawing *drawing, uint64_t count)
{
	unsigned int shade = N_SHADES;

	for (uint64_t level = drawing->hottest / 2; shade > 1 && count <= level;
	     level /= 4)
		shade--;
	return shade;
}

static void put_target(FILE *out, const char *name, uint64_t count,
		       uint64_t whole)
{
	fprintf(out, "  %s%% ", bctr_profile_percent(count, whole).text);
	write_dot_lines(out, name);
}

/* Those that come before `end_pc`, and were not in an earlier block. */
static void put_calls(struct drawing *drawing, uint32_t end_pc)
{
	const struct bctr_profile_call *call;
	FILE *out = drawing->out;
	uint32_t i;

	while ((call = bctr_profile_get_call(drawing->function,
					     drawing->next_call)) &&
	       call->pc < end_pc) {
		drawing->next_call++;
		fprintf(out, "call at +%u\\l", call->pc);
		for_each_item(target, i, bctr_profile_get_target, call)
			put_target(out, target->name, target->count,
				   call->count);
		if (call->unrecorded)
			put_target(out, "not recorded", call->unrecorded,
				   call->count);
	}
}

/* A node goes by the number of its first instruction in the program. */
static uint32_t node_of(const struct drawing *drawing, uint32_t block)
{
	return drawing->function->first_insn +
	       bctr_profile_get_block(drawing->function, block)->pc;
}

static void put_block(struct drawing *drawing,
		      const struct bctr_profile_block *block, uint32_t index)
{
	const struct bctr_profile_block *next =
		bctr_profile_get_block(drawing->function, index + 1);
	unsigned int shade = shade_of(drawing, block->count);
	FILE *out = drawing->out;

	fprintf(out,
		"\t\tb%u [label=\"+%u\\ncount %" PRIu64 "\\lfrequency %s\\l",
		node_of(drawing, index), block->pc, block->count,
		bctr_profile_ratio(block->count, entry_count(drawing->function),
				   BRIEF_DIGITS)
			.text);
	put_calls(drawing, next ? next->pc : UINT32_MAX);
	if (block->count)
		fprintf(out, "\", fillcolor=\"/ylorrd9/%u\"%s];\n", shade,
			shade >= FIRST_DARK_SHADE ? ", fontcolor=white" : "");
	else
		fputs("\", style=dashed];\n", out);
}

static void put_edge(const struct drawing *drawing,
		     const struct bctr_profile_edge *edge)
{
	const struct bctr_profile_function *function = drawing->function;
	uint64_t departures = bctr_profile_departures(function, edge);
	FILE *out = drawing->out;

	fprintf(out, "\t\tb%u -> b%u [", node_of(drawing, edge->from),
		node_of(drawing, edge->to));
	if (departures &&
	    bctr_profile_get_block(function, edge->from)->n_edges > 1)
		fprintf(out, "label=\" %s%%\", ",
			bctr_profile_percent(edge->count, departures).text);
	if (edge->count)
		fprintf(out, "penwidth=%u];\n",
			1 + shade_of(drawing, edge->count) / 3);
	else
		fputs("style=dashed];\n", out);
}

static void put_function(struct drawing *drawing,
			 const struct bctr_profile_function *function)
{
	FILE *out = drawing->out;
	uint32_t i;

	drawing->function = function;
	drawing->next_call = 0;
	fprintf(out, "\tsubgraph cluster_%u {\n\t\tlabel=\"",
		function->first_insn);
	write_dot_lines(out, function->name);
	fprintf(out, "entries %" PRIu64 "\\l\";\n", function->entries);
	for_each_item(block, i, bctr_profile_get_block, function)
		put_block(drawing, block, i);
	for_each_item(edge, i, bctr_profile_get_edge, function)
		put_edge(drawing, edge);
	fputs("\t}\n", out);
}

static uint64_t hottest_count(const struct bctr_profile *profile)
{
	uint64_t hottest = 0;
	uint32_t i, j;

	for_each_item(function, i, bctr_profile_get_function, profile) {
		for_each_item(block, j, bctr_profile_get_block, function) {
			if (block->count > hottest)
				hottest = block->count;
		}
	}
	return hottest;
}

int bctr_profile_write_dot(FILE *out, const struct bctr_profile *profile)
{
	const struct bctr_profile_info *info = bctr_profile_get_info(profile);
	struct drawing drawing = { .out = out,
				   .hottest = hottest_count(profile) };
	uint32_t i;

	fputs("digraph profile {\n\tlabelloc=t;\n\tlabel=\"", out);
	write_dot_lines(out, info->name);
	fprintf(out, "runs %" PRIu64 "%s\\l\";\n", info->runs,
		info->flags & BCTR_PROFILE_ESTIMATE ?
			", some under way: the counts are estimates" :
			"");
	fputs("\tfontname=monospace;\n"
	      "\tnode [shape=box, style=filled, fontname=monospace];\n"
	      "\tedge [fontname=monospace];\n",
	      out);
	for_each_item(function, i, bctr_profile_get_function, profile)
		put_function(&drawing, function);
	fputs("}\n", out);
	return 0;
}
