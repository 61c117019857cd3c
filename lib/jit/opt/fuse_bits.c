// SPDX-License-Identifier: MIT
/* Shift pairs become extensions and rotates, and masks go into branches. */
#include "lib/jit/opt/fuser.h"

/* x << n >> n */
static bool fuse_shift_pair(struct fuser *fuser, struct op *op)
{
	struct op *left = bctr_jit_movable(fuser, op->a, OP_SHL);
	int64_t kept = width_of(op) - op->imm;
	bool wide = op->wide || op->kind == OP_SHR;

	if (!left || left->b != OP_IMM || left->imm != op->imm ||
	    left->wide != op->wide || !op->imm ||
	    (kept != 8 && kept != 16 && kept != 32))
		return false;
	become_unary(op, op->kind == OP_SHR ? OP_ZEXT : OP_SEXT, left->a,
		     kept / 8);
	op->wide = wide;
	bctr_jit_remove_op(fuser, left);
	return true;
}

/* A shift of x's lower half, which an extension or a mask has picked. */
static bool fuse_narrow_shift(struct fuser *fuser, struct op *op)
{
	struct op *low = bctr_jit_movable(fuser, op->a, OP_ZEXT);
	struct op *mask = bctr_jit_movable(fuser, op->a, OP_AND);

	if (op->kind != OP_SHR || op->imm >= 32)
		return false;
	if (mask && mask->b == OP_IMM && !mask->wide &&
	    (uint32_t)~mask->imm >> op->imm == 0)
		low = mask;
	else if (!low || low->size != 4)
		return false;
	op->a = low->a;
	op->wide = false;
	bctr_jit_remove_op(fuser, low);
	return true;
}

/* Whether two ops read the same `a`, if need be through a move. */
static bool shift_one_value(const struct fuser *fuser, const struct op *x,
			    const struct op *y)
{
	const struct op *shifts[] = { x, y };
	uint32_t regs[2], values[2];

	for (int i = 0; i < 2; i++) {
		uint32_t from = value_of(fuser, shifts[i])->a;
		bool is_copy = from != NONE &&
			       fuser->ops[from].kind == OP_MOV &&
			       fuser->ops[from].b != OP_IMM;

		regs[i] = is_copy ? fuser->ops[from].b : shifts[i]->a;
		values[i] = is_copy ? fuser->values[from].b : from;
	}
	return regs[0] == regs[1] && values[0] == values[1];
}

/* x << n | x >> (width - n) */
static bool fuse_rotate(struct fuser *fuser, struct op *op)
{
	struct op *left = bctr_jit_sole_source(fuser, op->a);
	struct op *right = bctr_jit_sole_source(fuser, op->b);
	const struct op *kept;

	if (left && left->kind == OP_SHR) {
		left = right;
		right = bctr_jit_sole_source(fuser, op->a);
	}
	if (!left || !right || left->kind != OP_SHL || right->kind != OP_SHR ||
	    left->b != OP_IMM || right->b != OP_IMM ||
	    left->wide != right->wide || (left->wide && !op->wide) ||
	    left->imm + right->imm != width_of(left) ||
	    !shift_one_value(fuser, left, right))
		return false;

	kept = bctr_jit_movable(fuser, left->dst, OP_SHL);
	if (!kept)
		kept = bctr_jit_movable(fuser, right->dst, OP_SHR);
	if (!kept)
		return false;
	op->kind = OP_ROL;
	op->wide = left->wide;
	op->a = kept->a;
	bctr_jit_set_imm(op, left->imm);
	bctr_jit_remove_op(fuser, left);
	bctr_jit_remove_op(fuser, right);
	return true;
}

/* A load stays in its place, and takes the extension in. */
static bool fuse_signed_load(struct fuser *fuser, struct op *op)
{
	struct op *load = bctr_jit_sole_source(fuser, op->a);

	if (!load || load->kind != OP_LOAD || load->size != op->size ||
	    !op->wide)
		return false;
	load->kind = OP_LOAD_SIGNED;
	become_move(op, op->a, 0);
	return true;
}

/* if (x & y) == 0, and != */
static bool fuse_test(struct fuser *fuser, struct op *op)
{
	struct op *mask = bctr_jit_movable(fuser, op->a, OP_AND);

	if (!mask || op->b != OP_IMM || op->imm ||
	    (op->cond != COND_EQ && op->cond != COND_NE))
		return false;
	op->cond = op->cond == COND_EQ ? COND_CLEAR : COND_SET;
	op->wide &= mask->wide;
	op->a = mask->a;
	op->b = mask->b;
	op->imm = mask->imm;
	bctr_jit_remove_op(fuser, mask);
	return true;
}

bool bctr_jit_fuse_bits(struct fuser *fuser, struct op *op)
{
	if ((op->kind == OP_SHR || op->kind == OP_SAR) && op->b == OP_IMM)
		return fuse_shift_pair(fuser, op) ||
		       fuse_narrow_shift(fuser, op);
	if (op->kind == OP_OR && fuser->features & LOWERS_ROTATE)
		return fuse_rotate(fuser, op);
	if (op->kind == OP_BRANCH)
		return fuse_test(fuser, op);
	return op->kind == OP_SEXT && fuse_signed_load(fuser, op);
}
