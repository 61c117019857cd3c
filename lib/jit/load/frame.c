// SPDX-License-Identifier: MIT
/*
 * Sizes a function's frame from its uses of r10: accesses through it, and
 * through copies of it that constants were added to. An object may say more.
 *
 * clang's code may name only the end of an array. So if an object gives no size
 * for a function that takes an address in its frame, it gets the largest.
 */
#include "lib/jit/effects.h"
#include "lib/jit/load/load.h"

#include <inttypes.h>

#define MIN_FRAME 512

/* Registers that hold a constant, or r10 plus a constant. */
struct known {
	uint32_t constants, pointers;
	int64_t values[OP_NONE + 1];
};

static void track(struct known *known, const struct op *op)
{
	uint32_t a = reg_set(op->a), b = reg_set(op->b);
	int64_t x = known->values[op->a];
	int64_t y = op->b == OP_IMM ? op->imm : known->values[op->b];
	bool b_is_constant = op->b == OP_IMM || known->constants & b;
	bool is_constant = false, is_pointer = false;

	if (op->kind == OP_MOV) {
		is_constant = b_is_constant;
		is_pointer = known->pointers & b;
	} else if (op->kind == OP_ADD && op->wide) {
		is_pointer = (known->pointers & a && b_is_constant) ||
			     (known->pointers & b && known->constants & a);
		y += x;
	} else if (op->kind == OP_SUB && op->wide) {
		is_pointer = known->pointers & a && b_is_constant;
		y = x - y;
	}

	known->constants &= ~regs_written(op);
	known->pointers &= ~regs_written(op);
	if ((is_constant || is_pointer) && fits_signed(y, 33)) {
		known->values[op->dst] = y;
		known->constants |= is_constant ? reg_set(op->dst) : 0;
		known->pointers |= is_pointer ? reg_set(op->dst) : 0;
	}
}

/* Whether it works on r10 itself, or on a plain copy. */
static bool starts_from_r10(const struct known *known, const struct op *op)
{
	return (known->pointers & reg_set(op->a) && !known->values[op->a]) ||
	       (known->pointers & reg_set(op->b) && !known->values[op->b]);
}

/* How far below r10 the op is sure to reach. */
static int64_t reach(struct known *known, const struct op *op)
{
	bool is_first_step = starts_from_r10(known, op);
	int64_t depth = 0;

	if ((is_plain_access(op) || is_atomic(op)) &&
	    known->pointers & reg_set(op->a))
		depth = -(known->values[op->a] + op->offset);
	track(known, op);
	if (!(known->pointers & reg_set(op->dst)))
		return depth;

	/* A later step may leave its array, for an index to bring it back. */
	depth = -known->values[op->dst];
	return is_first_step || depth <= BCTR_JIT_MAX_FRAME ? depth : 0;
}

static bool takes_address(const struct op *op)
{
	return op->b == OP_FP ||
	       (op->a == OP_FP && !is_plain_access(op) && !is_atomic(op));
}

int bctr_jit_size_frame(struct unit *unit, struct function *function)
{
	const struct known at_start = { .pointers = reg_set(OP_FP) };
	struct known known = at_start;
	bool has_address = false;
	int64_t size = 0;

	for (uint32_t at = function->first; at < function->end; at++) {
		const struct op *op = &unit->ops[at];
		int64_t depth = reach(&known, op);

		if (depth < unit->insns[at].stack_size)
			depth = unit->insns[at].stack_size;
		if (depth > BCTR_JIT_MAX_FRAME)
			return fail_at(unit, at, E2BIG,
				       "a frame of %" PRId64
				       " bytes is past the limit of %d",
				       depth, BCTR_JIT_MAX_FRAME);
		if (regs_read(op) & reg_set(OP_FP) && size < MIN_FRAME)
			size = MIN_FRAME;
		if (depth > size)
			size = depth;
		has_address |= takes_address(op);
		if (never_falls(op))
			known = at_start;
	}
	size = round_up(size, FRAME_ALIGN);
	if (has_address && unit->is_object &&
	    !unit->insns[function->first].stack_size)
		function->frame_margin = BCTR_JIT_MAX_FRAME - size;
	function->frame.size = size + function->frame_margin;
	return 0;
}
