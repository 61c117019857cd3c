// SPDX-License-Identifier: MIT
/*
 * Many functions start by testing an argument and returning at once, and half
 * the calls of a recursion end so. The caller makes that test itself, which
 * spares those a frame:
 *
 *	r0 = r1			f:	if r1 < 2 return r1
 *	if r1 < 2 goto done		...
 *	call f
 * done:
 */
#include "lib/jit/effects.h"
#include "lib/jit/emit/items.h"

#define MAX_BLOCK_LENGTH 16
#define N_PLACES 4

/* What `reg` held at the call, plus `imm`. */
struct sum {
	uint8_t reg; /* or OP_IMM for `imm` alone, or OP_NONE if it is unknown
		      */
	bool wide; /* or else it is cut to 32 bits */
	uint64_t imm;
};

struct shortcut {
	struct op result, branch;
	struct cell_pair cells[N_PLACES]; /* all that the callee would pass */
};

static struct sum add(struct sum a, struct sum b, bool wide)
{
	struct sum sum = a.reg == OP_IMM ? b : a;

	sum.imm = wide ? a.imm + b.imm : (uint32_t)(a.imm + b.imm);
	if ((a.reg != OP_IMM && b.reg != OP_IMM) || (wide && !sum.wide))
		sum.reg = OP_NONE;
	sum.wide = wide || sum.reg == OP_IMM;
	return sum;
}

/* Follows all but the block's last op, and returns whether they are pure. */
static bool follow(const struct unit *unit, const struct block *block,
		   struct sum *sums)
{
	const struct sum zero = { OP_IMM, true, 0 };

	if (block->end - block->first > MAX_BLOCK_LENGTH)
		return false;
	for (uint32_t at = block->first; at < block->end - 1; at++) {
		const struct op *op = &unit->ops[at];

		sums[OP_IMM].imm = op->imm;
		if (op->kind == OP_MOV)
			sums[op->dst] = sums[op->b];
		else if (op->kind == OP_ADD && !op->scale)
			sums[op->dst] = add(sums[op->a], sums[op->b], op->wide);
		else if (op->kind == OP_ZEXT && op->size == 4)
			sums[op->dst] = add(sums[op->a], zero, false);
		else if (is_pure(op))
			sums[op->dst].reg = OP_NONE;
		else if (op->kind != OP_NOP)
			return false;
	}
	return true;
}

/* Has an operand of the branch name the argument that it equals. */
static bool trace(const struct sum *sums, uint8_t *reg, bool wide)
{
	const struct sum *sum = &sums[*reg];

	if (*reg == OP_IMM)
		return true;
	*reg = sum->reg;
	return reg_set(sum->reg) & ARGUMENT_REGS && !sum->imm &&
	       (sum->wide || !wide);
}

/* The caller sets r0 before its test, but r2 must still be the argument. */
static bool keeps_r2(const struct sum *sums)
{
	return sums[2].reg == 2 && sums[2].wide && !sums[2].imm;
}

static bool make_result(struct op *op, struct sum sum)
{
	op->dst = 0;
	if (sum.reg == OP_IMM || (sum.wide && !sum.imm)) {
		become_move(op, sum.reg, sum.imm);
	} else {
		op->a = sum.reg;
		op->wide = sum.wide;
		bctr_jit_set_imm(op, (int32_t)sum.imm);
	}
	return sum.reg == OP_IMM ||
	       (sum.reg != OP_NONE && (!sum.wide || fits_signed(sum.imm, 32)));
}

static bool find_shortcut(const struct unit *unit,
			  const struct function *callee, enum exit exit,
			  struct shortcut *found)
{
	const struct block *first = callee->blocks, *last;
	const struct edge *edge = &first->exits[exit];
	struct sum sums[OP_IMM + 1];

	if (unit->ops[first->end - 1].kind != OP_BRANCH)
		return false;
	last = &callee->blocks[edge->to];
	*found = (struct shortcut){
		.result = make_op(OP_ADD, callee->first),
		.branch = unit->ops[first->end - 1],
		/* Only a block with a call gets a probe on its return. */
		.cells = { callee->cells, first->cells, edge->cells,
			   last->cells },
	};
	found->branch.cond ^= exit == EXIT_NEXT;
	for (unsigned int reg = 0; reg <= OP_IMM; reg++)
		sums[reg] =
			(struct sum){ reg > 5 && reg < OP_IMM ? OP_NONE : reg,
				      true, 0 };

	return unit->ops[last->end - 1].kind == OP_RETURN &&
	       follow(unit, first, sums) &&
	       trace(sums, &found->branch.a, found->branch.wide) &&
	       trace(sums, &found->branch.b, found->branch.wide) &&
	       follow(unit, last, sums) &&
	       (!returns_pair(&unit->ops[last->end - 1]) || keeps_r2(sums)) &&
	       make_result(&found->result, sums[0]);
}

void bctr_jit_append_call(struct items *items, const struct op *call,
			  uint32_t cell)
{
	const struct function *callee = &items->unit->functions[call->target];
	struct shortcut shortcut;
	bool counts = false;
	uint32_t done, slow;

	if (!find_shortcut(items->unit, callee, EXIT_TAKEN, &shortcut) &&
	    !find_shortcut(items->unit, callee, EXIT_NEXT, &shortcut)) {
		bctr_jit_append(items, *call, cell);
		return;
	}
	done = bctr_jit_new_labels(items->unit, 2);
	slow = done + 1;
	for (int i = 0; i < N_PLACES; i++)
		counts |= shortcut.cells[i].direct != NO_CELL ||
			  shortcut.cells[i].probe != NO_CELL;
	shortcut.branch.cond ^= counts;
	shortcut.branch.target = counts ? slow : done;
	bctr_jit_append(items, shortcut.result, NO_CELL);
	bctr_jit_append(items, shortcut.branch, NO_CELL);
	if (counts) {
		for (int i = 0; i < N_PLACES; i++)
			bctr_jit_append_counts(items, &shortcut.cells[i],
					       call->insn);
		bctr_jit_append_to(items, OP_JUMP, done, call->insn);
		bctr_jit_append_to(items, OP_LABEL, slow, call->insn);
	}
	bctr_jit_append(items, *call, cell);
	bctr_jit_append_to(items, OP_LABEL, done, call->insn);
}
