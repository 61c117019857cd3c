// SPDX-License-Identifier: MIT
/*
 * Writes out a short memmove() or memset() as loads and stores of one size, of
 * which the last may overlap the one before.
 */
#include "lib/jit/effects.h"
#include "lib/jit/items.h"

/* What the call would have changed anyway. */
static const uint8_t temporaries[MAX_COPY / 8] = { 0, 3, 4, 5 };

static void append_accesses(struct items *items, const struct op *whole,
			    enum op_kind kind)
{
	struct op op = make_op(kind, whole->insn);

	op.size = whole->size < 8 ? 1 << (31 - __builtin_clz(whole->size)) : 8;
	op.wide = kind == OP_LOAD || op.size == 8;
	op.a = kind == OP_LOAD ? 2 : 1;
	for (unsigned int i = 0; i * op.size < whole->size; i++) {
		uint8_t reg = temporaries[whole->kind == OP_COPY ? i : 0];

		op.offset = min_size(i * op.size, whole->size - op.size);
		op.dst = kind == OP_LOAD ? reg : OP_NONE;
		op.b = kind == OP_LOAD ? OP_NONE : reg;
		bctr_jit_append(items, op, NO_CELL);
	}
}

void bctr_jit_append_copy(struct items *items, const struct op *op)
{
	struct op move = make_op(OP_MOV, op->insn);

	move.dst = 0;
	if (op->kind == OP_COPY) {
		/* All loads come first, as the two places may overlap. */
		append_accesses(items, op, OP_LOAD);
	} else {
		become_move(&move, OP_IMM, op->imm * (UINT64_MAX / UINT8_MAX));
		bctr_jit_append(items, move, NO_CELL);
	}
	append_accesses(items, op, OP_STORE);
	become_move(&move, 1, 0);
	bctr_jit_append(items, move, NO_CELL);
}
