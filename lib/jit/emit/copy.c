// SPDX-License-Identifier: MIT
/*
 * Writes out a short memmove(), memset() or memcmp() in pieces of one size, of
 * which the last may overlap the one before. They use only the registers that
 * the call would have changed.
 */
#include "lib/jit/effects.h"
#include "lib/jit/emit/items.h"

#include <endian.h>

static unsigned int piece_size(const struct op *whole)
{
	return whole->size < 8 ? 1 << (31 - __builtin_clz(whole->size)) : 8;
}

static unsigned int count_pieces(const struct op *whole)
{
	return (whole->size - 1) / piece_size(whole) + 1;
}

static struct op access_piece(const struct op *whole, unsigned int piece,
			      enum op_kind kind, uint8_t base, uint8_t reg)
{
	struct op op = make_op(kind, whole->insn);

	op.size = piece_size(whole);
	op.wide = kind == OP_LOAD || op.size == 8;
	op.a = base;
	op.offset = min_size(piece * op.size, whole->size - op.size);
	op.dst = kind == OP_LOAD ? reg : OP_NONE;
	op.b = kind == OP_LOAD ? OP_NONE : reg;
	return op;
}

static void append(struct items *items, struct op op)
{
	bctr_jit_append(items, op, NO_CELL);
}

static void append_alu(struct items *items, const struct op *whole,
		       enum op_kind kind, uint8_t dst, uint8_t a, uint8_t b,
		       int64_t imm)
{
	struct op op = make_op(kind, whole->insn);

	op.dst = dst;
	op.a = a;
	op.b = b;
	op.imm = imm;
	op.size = kind == OP_SWAP ? piece_size(whole) : 0;
	append(items, op);
}

/* r0 = r3 < r4 ? -1 : 1, by their bytes in memory, and without a branch. */
static void append_sign(struct items *items, const struct op *op)
{
	if (BYTE_ORDER == LITTLE_ENDIAN && op->size > 1) {
		append_alu(items, op, OP_SWAP, 3, 3, OP_NONE, 0);
		append_alu(items, op, OP_SWAP, 4, 4, OP_NONE, 0);
	}
	append_alu(items, op, OP_SUB, 0, 3, 4, 0);
	if (piece_size(op) == 8) {
		/* Where the top bits differ, that of r4 is the answer. */
		append_alu(items, op, OP_XOR, 3, 3, 4, 0);
		append_alu(items, op, OP_XOR, 4, 4, 0, 0);
		append_alu(items, op, OP_AND, 3, 3, 4, 0);
		append_alu(items, op, OP_XOR, 0, 0, 3, 0);
	}
	append_alu(items, op, OP_SAR, 0, 0, OP_IMM, 63);
	append_alu(items, op, OP_OR, 0, 0, OP_IMM, 1);
}

static void append_order(struct items *items, const struct op *op)
{
	uint32_t differs = bctr_jit_new_labels(items->unit, 2),
		 done = differs + 1;
	struct op branch = make_op(OP_BRANCH, op->insn);

	branch.a = 3;
	branch.b = 4;
	append_alu(items, op, OP_MOV, 0, OP_NONE, OP_IMM, 0);
	for (unsigned int i = 0; i < count_pieces(op); i++) {
		bool is_last = i + 1 == count_pieces(op);

		append(items, access_piece(op, i, OP_LOAD, 1, 3));
		append(items, access_piece(op, i, OP_LOAD, 2, 4));
		branch.cond = is_last ? COND_EQ : COND_NE;
		branch.target = is_last ? done : differs;
		append(items, branch);
	}
	bctr_jit_append_to(items, OP_LABEL, differs, op->insn);
	append_sign(items, op);
	bctr_jit_append_to(items, OP_LABEL, done, op->insn);
}

void bctr_jit_append_copy(struct items *items, const struct op *op)
{
	static const uint8_t regs[MAX_COPY / 8] = { 0, 3, 4, 5 };
	bool fills = op->kind == OP_FILL;

	if (op->kind == OP_ORDER) {
		append_order(items, op);
		return;
	}
	if (fills)
		append_alu(items, op, OP_MOV, 0, OP_NONE, OP_IMM,
			   op->imm * (UINT64_MAX / UINT8_MAX));
	/* All loads come first, as the two places may overlap. */
	for (unsigned int i = 0; !fills && i < count_pieces(op); i++)
		append(items, access_piece(op, i, OP_LOAD, 2, regs[i]));
	for (unsigned int i = 0; i < count_pieces(op); i++)
		append(items,
		       access_piece(op, i, OP_STORE, 1, fills ? 0 : regs[i]));
	append_alu(items, op, OP_MOV, 0, OP_NONE, 1, 0);
}
