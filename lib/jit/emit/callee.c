// SPDX-License-Identifier: MIT
/*
 * Counts the target of a call through a register, in the rows that
 * opt/targets.c has claimed for the program's functions, if it has:
 *
 *	spare = the callee's slot
 *	if it has none, go to search	search:	count it in any row
 *	count it in that row			go to call
 * call:
 */
#include "lib/jit/effects.h"
#include "lib/jit/emit/items.h"

enum {
	LABEL_SEARCH,
	LABEL_CALL,
	N_LABELS
};

static void append_search(struct items *items, const struct op *call)
{
	struct op count = *call;

	count.kind = OP_COUNT_TARGET;
	bctr_jit_append(items, count, NO_CELL);
}

static void append_on_spare(struct items *items, struct op op,
			    enum op_kind kind, unsigned int b, int64_t imm)
{
	op.kind = kind;
	op.a = kind == OP_MOV ? OP_NONE : OP_SPARE;
	op.dst = kind <= OP_SWAP ? OP_SPARE : OP_NONE;
	op.b = b;
	op.imm = imm;
	bctr_jit_append(items, op, NO_CELL);
}

void bctr_jit_append_target_count(struct items *items, const struct op *call)
{
	const struct bctr_program *program = items->unit->program;
	bctr_id cell = program->profiler->calls[call->target].first_slot_cell;
	struct op op = make_op(OP_NOP, call->insn);
	uint32_t labels;

	if (cell == NO_CELL || call->b == OP_FP) {
		append_search(items, call);
		return;
	}
	labels = bctr_jit_owe_cold_code(items, N_LABELS);
	append_on_spare(items, op, OP_MOV, OP_IMM, -program->first_function);
	append_on_spare(items, op, OP_ADD, call->b, 0);
	/* Rotating takes a misaligned offset far out of range. */
	append_on_spare(items, op, OP_ROL, OP_IMM, 64 - 3);
	op.cond = COND_UGE;
	op.target = labels + LABEL_SEARCH;
	append_on_spare(items, op, OP_BRANCH, OP_IMM, program->n_slots);
	op.target = cell;
	append_on_spare(items, op, OP_COUNT_AT, OP_NONE, 0);
	bctr_jit_append_to(items, OP_LABEL, labels + LABEL_CALL, op.insn);
}

/* `count` lies between its branch and its label, and the call follows. */
void bctr_jit_append_cold_search(struct items *items, const struct item *count)
{
	const struct op call = count[2].op;
	uint32_t labels = count[-1].op.target - LABEL_SEARCH;

	bctr_jit_append_to(items, OP_LABEL, labels + LABEL_SEARCH, call.insn);
	append_search(items, &call);
	bctr_jit_append_to(items, OP_JUMP, labels + LABEL_CALL, call.insn);
}
