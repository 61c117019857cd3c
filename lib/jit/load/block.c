// SPDX-License-Identifier: MIT
/* A function's control flow graph: its basic blocks, and the edges between. */
#include "lib/jit/effects.h"
#include "lib/jit/load/load.h"

#include <stdlib.h>

static bool is_jump(const struct op *op)
{
	return op->kind == OP_JUMP || op->kind == OP_BRANCH;
}

/* Sets block_at[i] to the block of the function's op i. Returns how many. */
static uint32_t number_blocks(const struct unit *unit,
			      const struct function *function,
			      uint32_t *block_at)
{
	const struct op *ops = unit->ops + function->first;
	uint32_t length = function->end - function->first, n = 0;

	for (uint32_t i = 0; i < length; i++) {
		if (is_jump(&ops[i]))
			block_at[ops[i].target - function->first] = true;
		if (unit->insns[function->first + i].key)
			block_at[i] = true;
		if (is_jump(&ops[i]) || never_falls(&ops[i]))
			block_at[i + 1] = true;
	}
	block_at[0] = true;
	for (uint32_t i = 0; i < length; i++) {
		n += block_at[i];
		block_at[i] = n - 1;
	}
	return n;
}

static void link_blocks(const struct unit *unit, struct function *function,
			const uint32_t *block_at)
{
	uint32_t first = function->first;

	for (uint32_t at = first; at < function->end; at++)
		function->blocks[block_at[at - first]].end = at + 1;

	for (uint32_t i = 0; i < function->n_blocks; i++) {
		struct block *block = &function->blocks[i];
		const struct op *last = &unit->ops[block->end - 1];
		bool falls = !never_falls(last) && block->end < function->end;

		block->origin = i;
		block->first = i ? block[-1].end : first;
		block->exits[EXIT_NEXT].to = falls ? i + 1 : NONE;
		block->exits[EXIT_TAKEN].to =
			is_jump(last) ? block_at[last->target - first] : NONE;
	}
}

static void mark_reachable(struct function *function, uint32_t *stack)
{
	uint32_t depth = 0;

	function->blocks[0].is_reachable = true;
	stack[depth++] = 0;
	while (depth) {
		const struct block *block = &function->blocks[stack[--depth]];

		for_each_exit(edge, block) {
			if (!function->blocks[edge->to].is_reachable)
				stack[depth++] = edge->to;
			function->blocks[edge->to].is_reachable = true;
		}
	}
}

int bctr_jit_find_blocks(struct unit *unit, struct function *function)
{
	uint32_t *scratch =
		calloc(function->end - function->first + 1, sizeof(*scratch));
	int err;

	if (!scratch)
		return fail_memory();
	function->n_blocks = number_blocks(unit, function, scratch);
	function->blocks = calloc(function->n_blocks + 1, sizeof(struct block));
	if (function->blocks) {
		link_blocks(unit, function, scratch);
		err = bctr_jit_find_cases(unit, function, scratch);
	} else {
		err = fail_memory();
	}
	if (!err)
		mark_reachable(function, scratch);
	free(scratch);
	return err;
}

bool bctr_jit_can_abandon_in(const struct unit *unit, const struct block *block)
{
	for (uint32_t at = block->first; at < block->end; at++)
		if (can_abandon_at(&unit->ops[at]))
			return true;
	return false;
}

int bctr_jit_make_graph(const struct function *function,
			struct bctr_graph **graph)
{
	int err = bctr_graph_new(function->n_blocks, graph);

	if (err)
		return err;
	for (uint32_t i = 0; i < function->n_blocks; i++)
		for_each_exit(edge, &function->blocks[i])
			if (err >= 0)
				err = bctr_graph_add_edge(*graph, i, edge->to,
							  0);
	if (err >= 0)
		return 0;
	bctr_graph_free(*graph);
	return err;
}
