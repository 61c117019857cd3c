// SPDX-License-Identifier: MIT
/*
 * Within a block, has ops read the source of a copy, or a constant, instead of
 * the register that it was moved to. Most such moves then die, and eBPF's
 * `r1 = r2; r1 += r3` becomes one op.
 */
#include "lib/jit/effects.h"
#include "lib/jit/opt/opt.h"

struct facts {
	uint32_t constants; /* values[r] is in r */
	uint32_t copies; /* r equals sources[r] */
	uint32_t low_copies; /* r's lower half equals that of sources[r] */
	uint32_t small; /* r's upper half is 0 */
	uint8_t sources[OP_N_REGS];
	int64_t values[OP_N_REGS];
};

static void use_source(const struct facts *facts, uint8_t *reg, bool wide)
{
	if ((wide ? facts->copies : facts->low_copies) & reg_set(*reg))
		*reg = facts->sources[*reg];
}

static void use_copies(const struct facts *facts, struct op *op)
{
	bool is_extension = op->kind == OP_ZEXT || op->kind == OP_SEXT;

	use_source(facts, &op->index, true);
	use_source(facts, &op->a,
		   is_plain_access(op) || is_atomic(op) ||
			   (op->wide && !is_extension));
	/* An atomic op's `b` may be its `dst`, and a stub cannot add r10. */
	if (!is_atomic(op) && op->kind != OP_COUNT)
		use_source(facts, &op->b, op->wide);
}

static bool commutes(const struct op *op)
{
	return op->kind >= OP_ADD && op->kind <= OP_XOR && op->kind != OP_SUB;
}

static void use_constants(const struct facts *facts, struct op *op)
{
	int64_t value;

	if (op->kind == OP_ADD && op->scale)
		return;
	if ((commutes(op) || op->kind == OP_BRANCH) &&
	    facts->constants & reg_set(op->a) &&
	    reg_set(op->b) & ~facts->constants) {
		uint8_t a = op->a;

		op->a = op->b;
		op->b = a;
		op->cond = mirror(op->cond);
	}
	if (!(facts->constants & reg_set(op->b)) || op->kind == OP_MOV ||
	    !(is_pure(op) || op->kind == OP_STORE || op->kind == OP_BRANCH))
		return;

	value = facts->values[op->b];
	if (op->kind == OP_AND && !fits_signed(value, 32) &&
	    fits_unsigned(value, 32))
		op->wide = false;
	if (!op->wide || fits_signed(value, 32))
		bctr_jit_set_imm(op, (int32_t)value);
}

/* Freestanding C calls memcpy() even to read one misaligned word. */
static void use_length(const struct facts *facts, struct op *op)
{
	uintptr_t helper = op->imm;
	uint64_t length = facts->values[3];

	if (op->kind != OP_CALL_HELPER || !(facts->constants & reg_set(3)) ||
	    !length)
		return;
	if (helper == (uintptr_t)bctr_jit_move && length <= MAX_COPY)
		op->kind = OP_COPY;
	else if (helper == (uintptr_t)bctr_jit_compare && length <= MAX_COPY)
		op->kind = OP_ORDER;
	else if (helper == (uintptr_t)bctr_jit_fill && length <= MAX_FILL &&
		 facts->constants & reg_set(2))
		op->kind = OP_FILL;
	else
		return;
	op->size = length;
	op->imm = (uint8_t)facts->values[2];
}

/* Without 32-bit instructions clang divides in 64 bits, which takes longer. */
static void narrow_division(const struct facts *facts, struct op *op)
{
	if ((op->kind == OP_UDIV || op->kind == OP_UMOD) &&
	    facts->small & reg_set(op->a) &&
	    (op->b == OP_IMM ? op->imm > 0 : facts->small & reg_set(op->b)))
		op->wide = false;
}

static void simplify(const struct facts *facts, struct op *op)
{
	if (op->kind == OP_AND && op->b == OP_IMM && !op->wide && op->imm == -1)
		become_unary(op, OP_ZEXT, op->a, 4);
	if (op->kind == OP_AND && op->b == OP_IMM &&
	    (op->imm == 0xff || op->imm == 0xffff))
		become_unary(op, OP_ZEXT, op->a, op->imm == 0xff ? 1 : 2);
	if (op->kind == OP_ZEXT && op->size == 4 &&
	    facts->small & reg_set(op->a))
		become_move(op, op->a, 0);
	if (op->kind == OP_MOV && op->b == op->dst)
		*op = make_op(OP_NOP, op->insn);
}

static bool gives_small(const struct facts *facts, const struct op *op)
{
	bool a = facts->small & reg_set(op->a);
	bool b = op->b == OP_IMM ? fits_unsigned(op->imm, 32) :
				   facts->small & reg_set(op->b);

	switch (op->kind) {
	case OP_MOV:
		return b;
	case OP_ZEXT:
	case OP_SWAP:
	case OP_LOAD:
		return op->size < 8;
	case OP_AND:
		return !op->wide || a || b;
	case OP_OR:
	case OP_XOR:
		return !op->wide || (a && b);
	case OP_UDIV:
	case OP_UMOD:
		return !op->wide || a;
	case OP_SHR:
		return !op->wide || a || (op->b == OP_IMM && op->imm >= 32);
	default:
		return !op->wide;
	}
}

static void forget(struct facts *facts, uint32_t regs)
{
	uint32_t stale = regs;

	for (unsigned int reg = 0; reg < OP_N_REGS; reg++)
		if (reg_set(facts->sources[reg]) & regs)
			stale |= reg_set(reg);
	facts->copies &= ~stale;
	facts->low_copies &= ~stale;
	facts->constants &= ~regs;
	facts->small &= ~regs;
}

static void learn(struct facts *facts, const struct op *op)
{
	uint32_t dst = reg_set(op->dst);
	bool is_small = gives_small(facts, op);

	forget(facts, regs_written(op));
	if (is_small)
		facts->small |= dst;
	if (op->kind == OP_MOV && op->b == OP_IMM) {
		facts->constants |= dst;
		facts->values[op->dst] = op->imm;
	} else if (op->kind == OP_MOV) {
		facts->copies |= dst;
		facts->low_copies |= dst;
		facts->sources[op->dst] = op->b;
	} else if (op->kind == OP_ZEXT && op->size == 4 && op->a != op->dst) {
		facts->low_copies |= dst;
		facts->sources[op->dst] = op->a;
	}
}

int bctr_jit_propagate(struct unit *unit, struct function *function)
{
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		const struct block *block = &function->blocks[i];
		struct facts facts = { 0 };

		for (uint32_t at = block->first; at < block->end; at++) {
			struct op *op = &unit->ops[at];

			if (op->kind == OP_NOP)
				continue;
			use_constants(&facts, op);
			use_copies(&facts, op);
			use_length(&facts, op);
			if (unit->lowering->features & LOWERS_NARROW)
				narrow_division(&facts, op);
			simplify(&facts, op);
			learn(&facts, op);
		}
	}
	return 0;
}
