// SPDX-License-Identifier: MIT
/*
 * A jump through a register. It has an OP_JUMP_TABLE for each row of cases
 * whose keys follow one another, which mostly means one. Each case has an entry
 * in the program's table, so a counted case costs the others nothing.
 *
 *		go to the entry for the key, if it is in the first row
 *		likewise for any other row
 *		leave the run
 * detour:	count a case
 *		go to its block
 */
#include "lib/jit/emit/layout.h"

#include <stdlib.h>

int bctr_jit_make_table(struct unit *unit)
{
	struct bctr_program *program = unit->program;

	program->table = calloc(program->n_slots + unit->n_cases + 1,
				sizeof(*program->table));
	return program->table ? 0 : fail_memory();
}

static uint64_t key_of(const struct layout *layout, const struct edge *edge)
{
	uint32_t first = layout->function->blocks[edge->to].first;

	return layout->items.unit->insns[first].key;
}

static void append_rows(struct layout *layout, const struct block *block,
			struct op op)
{
	for (uint32_t i = 0; i < block->n_cases; op.target += op.offset) {
		uint64_t key = key_of(layout, &block->cases[i]);

		bctr_jit_keep_cold_code_near(&layout->items, op.insn);
		op.imm = (int64_t)key;
		for (op.offset = 0; i < block->n_cases &&
				    key_of(layout, &block->cases[i]) == key++;
		     i++)
			op.offset++;
		bctr_jit_append(&layout->items, op, NO_CELL);
	}
}

/* Returns the label for its entry. */
static uint32_t append_case(struct layout *layout, const struct edge *edge,
			    uint32_t insn)
{
	enum block_label place = case_label(layout, edge);
	struct items *items = &layout->items;
	uint32_t detour;

	if (place != N_BLOCK_LABELS)
		return labels_of(layout, edge->to) + place;
	bctr_jit_keep_cold_code_near(items, insn);
	detour = bctr_jit_new_labels(items->unit, 1);
	bctr_jit_append_to(items, OP_LABEL, detour, insn);
	bctr_jit_append_to(items, OP_JUMP_PAD, 0, insn);
	bctr_jit_append_counts(items, &edge->cells, insn);
	bctr_jit_append_to(items, OP_JUMP, edge_label(layout, edge), insn);
	return detour;
}

void bctr_jit_append_cases(struct layout *layout, const struct block *block,
			   struct op jump)
{
	struct unit *unit = layout->items.unit;
	struct op leave = make_op(OP_LEAVE, jump.insn);

	jump.target = unit->program->n_slots + unit->n_laid_out_cases;
	unit->n_laid_out_cases += block->n_cases;
	append_rows(layout, block, jump);
	leave.imm = fault_status(FAULT_BAD_JUMP, jump.insn);
	bctr_jit_append(&layout->items, leave, block->call_cell);
	/* The assembler turns these labels into addresses. */
	for (uint32_t i = 0; i < block->n_cases; i++)
		unit->program->table[jump.target + i] =
			append_case(layout, &block->cases[i], jump.insn);
}
