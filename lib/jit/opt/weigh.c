// SPDX-License-Identifier: MIT
/* What the option `weights`, an earlier profile, says of each function. */
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

/* A branch that goes its rarer way less often than this is well predicted. */
#define LOPSIDED_SHARE (1.0 / 64)

int bctr_jit_weigh_graph(const struct unit *unit,
			 const struct function *function,
			 struct bctr_graph *graph)
{
	const struct bctr_snapshot *weights = unit->options.weights;
	char name[BCTR_MAX_NAME + 1];
	int result = 0;

	for (uint32_t i = 0; i < function->n_blocks && !result; i++) {
		char label[sizeof("+4294967295")];

		snprintf(label, sizeof(label), BLOCK_LABEL,
			 function->blocks[i].first - function->first);
		result = bctr_graph_describe(graph, i, label, NULL, 0);
	}
	full_name(unit->program, function->name, name);
	result = result ?:
			  bctr_graph_weigh(graph, weights, PROFILE_GROUP, name);
	/* The profile of a program with no name serves one with any. */
	return result ?:
			bctr_graph_weigh(graph, weights, PROFILE_GROUP,
					 function->name);
}

static int find_lopsided(struct function *function,
			 const struct bctr_graph *graph)
{
	size_t n = function->n_blocks;
	double *runs = calloc(n + bctr_graph_edge_count(graph), sizeof(*runs));
	int err = runs ? bctr_graph_estimate(graph, runs, runs + n) :
			 fail_memory();

	for (size_t i = 1; i < n && !err; i++)
		function->blocks[i].is_lopsided =
			runs[i] < runs[i - 1] * LOPSIDED_SHARE ||
			runs[i] > runs[i - 1] * (1 - LOPSIDED_SHARE);
	free(runs);
	return err;
}

int bctr_jit_weigh(struct unit *unit, struct function *function)
{
	struct bctr_program_info *info = &unit->program->info;
	struct bctr_graph *graph;
	int err, fit;

	if (!unit->options.weights)
		return 0;
	err = bctr_jit_make_graph(function, &graph);
	if (err)
		return err;
	fit = bctr_jit_weigh_graph(unit, function, graph);
	function->is_weighed = fit > BCTR_FIT_NONE;
	info->n_partial_fits += fit == BCTR_FIT_PART;
	info->n_whole_fits += fit == BCTR_FIT_WHOLE;
	if (fit == BCTR_FIT_WHOLE)
		err = find_lopsided(function, graph);
	bctr_graph_free(graph);
	return fit < 0 ? fit : err;
}
