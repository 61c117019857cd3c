// SPDX-License-Identifier: MIT
/* Sums and small shifts go into addresses, and the shifts also into sums. */
#include "lib/jit/opt/fuser.h"

static bool fuse_sum(struct fuser *fuser, struct op *op)
{
	struct op *sum = bctr_jit_movable(fuser, op->a, OP_ADD);

	if (!sum || !sum->wide)
		return false;
	if (sum->b == OP_IMM && fits_signed(op->offset + sum->imm, 16)) {
		op->offset += sum->imm;
	} else if (sum->b != OP_IMM && op->index == OP_NONE &&
		   fuser->features & LOWERS_INDEX) {
		op->index = sum->b;
		op->scale = sum->scale;
	} else {
		return false;
	}
	op->a = sum->a;
	bctr_jit_remove_op(fuser, sum);
	return true;
}

static bool fuse_scale(struct fuser *fuser, struct op *op, uint8_t scaled,
		       uint8_t other)
{
	struct op *shift = bctr_jit_movable(fuser, scaled, OP_SHL);

	if (op->index == OP_NONE || op->scale || !shift || !shift->wide ||
	    shift->b != OP_IMM || shift->imm > 3)
		return false;
	op->a = other;
	op->index = shift->a;
	op->scale = shift->imm;
	bctr_jit_remove_op(fuser, shift);
	return true;
}

static bool fuse_scaled_sum(struct fuser *fuser, struct op *op, uint8_t scaled,
			    uint8_t other)
{
	struct op *shift = bctr_jit_movable(fuser, scaled, OP_SHL);

	if (op->scale || !shift || (op->wide && !shift->wide) ||
	    shift->b != OP_IMM || shift->imm > 3)
		return false;
	op->a = other;
	op->b = shift->a;
	op->scale = shift->imm;
	bctr_jit_remove_op(fuser, shift);
	return true;
}

bool bctr_jit_fuse_address(struct fuser *fuser, struct op *op)
{
	if (op->kind == OP_ADD && op->b != OP_IMM &&
	    fuser->features & LOWERS_INDEX)
		return fuse_scaled_sum(fuser, op, op->b, op->a) ||
		       fuse_scaled_sum(fuser, op, op->a, op->b);
	return is_plain_access(op) &&
	       (fuse_sum(fuser, op) ||
		fuse_scale(fuser, op, op->index, op->a) ||
		fuse_scale(fuser, op, op->a, op->index));
}
