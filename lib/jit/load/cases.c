// SPDX-License-Identifier: MIT
/*
 * The *cases* of a jump through a register are its edges in the graph, one for
 * each label that it may go to. For a `switch`, clang loads the register from a
 * jump table in the jump's own block, and the labels are that table's. Any
 * other jump may go to each label of its function. A run checks that it does.
 */
#include "lib/jit/effects.h"
#include "lib/jit/load/load.h"

#include <stdlib.h>

/* The table that a register points into, or was loaded from; or neither. */
struct origin {
	const struct jump_table *into, *from;
};

static struct origin origin_after(const struct unit *unit, const struct op *op,
				  const struct origin *regs)
{
	const struct insn *insn = &unit->insns[op->insn];
	const struct jump_table *a = regs[op->a].into, *b = regs[op->b].into;

	if (insn->loads_table)
		return (struct origin){ .into = &unit->tables[insn->ref] };
	if (op->kind == OP_MOV)
		return regs[op->b];
	if (op->kind == OP_ADD && !(a && b))
		return (struct origin){ .into = a ?: b };
	return (struct origin){ .from = op->kind == OP_LOAD ? a : NULL };
}

/* NULL if the block does not tell. */
static const struct jump_table *table_of(const struct unit *unit,
					 const struct block *block)
{
	struct origin regs[OP_NONE + 1] = { 0 };

	for (uint32_t at = block->first; at < block->end; at++) {
		const struct op *op = &unit->ops[at];
		struct origin origin = origin_after(unit, op, regs);

		for (unsigned int reg = 0; reg < OP_N_REGS; reg++)
			if (regs_written(op) & reg_set(reg))
				regs[reg] = origin;
	}
	return regs[unit->ops[block->end - 1].b].from;
}

static int list_labels(const struct unit *unit, const struct function *function,
		       struct jump_table *all)
{
	all->labels = calloc(function->n_blocks, sizeof(struct insn *));
	if (!all->labels)
		return fail_memory();
	for (uint32_t at = function->first; at < function->end; at++)
		if (unit->insns[at].key)
			all->labels[all->n_labels++] = &unit->insns[at];
	bctr_jit_sort_labels(all);
	return 0;
}

static int add_cases(struct unit *unit, struct function *function,
		     struct block *block, const struct jump_table *table,
		     const uint32_t *block_at)
{
	const struct insn *first = &unit->insns[function->first];

	if (!table->n_labels)
		return malformed(
			unit, block->end - 1,
			"a jump through a register, but no table lists a label of its function");
	unit->n_cases += table->n_labels;
	if (unit->n_cases > MAX_CASES)
		return fail_at(
			unit, block->end - 1, E2BIG,
			"the jumps through registers are past the limit of %d targets in all",
			MAX_CASES);
	block->cases = calloc(table->n_labels, sizeof(*block->cases));
	if (!block->cases)
		return fail_memory();
	block->n_cases = table->n_labels;
	function->n_cases += table->n_labels;
	for (uint32_t i = 0; i < table->n_labels; i++)
		block->cases[i].to = block_at[table->labels[i] - first];
	return 0;
}

int bctr_jit_find_cases(struct unit *unit, struct function *function,
			const uint32_t *block_at)
{
	struct jump_table all = { 0 };
	int err = 0;

	for (uint32_t i = 0; i < function->n_blocks && !err; i++) {
		struct block *block = &function->blocks[i];
		const struct jump_table *table;

		if (unit->ops[block->end - 1].kind != OP_JUMP_TABLE)
			continue;
		table = table_of(unit, block);
		if (!table && !all.labels)
			err = list_labels(unit, function, &all);
		if (!err)
			err = add_cases(unit, function, block, table ?: &all,
					block_at);
	}
	free(all.labels);
	return err;
}
