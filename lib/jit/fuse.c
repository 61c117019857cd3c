// SPDX-License-Identifier: MIT
/*
 * Within a block, merges an op into the only op that reads its result: shift
 * pairs into extensions and rotates, and sums into addresses.
 */
#include "lib/jit/effects.h"
#include "lib/jit/unit.h"

#include <stdlib.h>

/* A value is known by the op that made it, or as NONE if the block began with
 * it. */
struct value {
	uint32_t a, b; /* the values that the op read */
	uint32_t replaced; /* the value that was in its `dst` */
	uint32_t n_readers;
};

struct fuser {
	struct op *ops; /* these three start at the function's first op */
	const uint32_t *live;
	struct value *values;
	uint32_t features;
	uint32_t at; /* the op that others are merged into */
	uint32_t in[OP_NONE + 1]; /* the value in each register, before it */
};

/* The op that set `reg`, if nothing but one operand of this op needs that. */
static struct op *sole_source(const struct fuser *fuser, unsigned int reg)
{
	const struct op *op = &fuser->ops[fuser->at];
	uint32_t from = fuser->in[reg];

	if (from == NONE || fuser->values[from].n_readers ||
	    (op->a == reg) + (op->b == reg) + (op->index == reg) != 1 ||
	    (op->dst != reg &&
	     fuser->live[fuser->at] & both_halves(reg_set(reg))))
		return NULL;
	return &fuser->ops[from];
}

static struct value *value_of(const struct fuser *fuser, const struct op *op)
{
	return &fuser->values[op - fuser->ops];
}

/* Whether `reg` would hold `value` now, if the op `gone` were removed. */
static bool would_hold(const struct fuser *fuser, unsigned int reg,
		       uint32_t value, const struct op *gone)
{
	return fuser->in[reg] == value ||
	       (fuser->in[reg] == gone - fuser->ops &&
		value_of(fuser, gone)->replaced == value);
}

/* Likewise, if it is of this kind and its operands would still be there. */
static struct op *movable(const struct fuser *fuser, unsigned int reg,
			  enum op_kind kind)
{
	struct op *source = sole_source(fuser, reg);

	if (!source || source->kind != kind ||
	    !would_hold(fuser, source->a, value_of(fuser, source)->a, source) ||
	    !would_hold(fuser, source->b, value_of(fuser, source)->b, source))
		return NULL;
	return source;
}

static void remove_op(struct fuser *fuser, struct op *op)
{
	const struct value *value = value_of(fuser, op);

	if (value->a != NONE)
		fuser->values[value->a].n_readers--;
	if (value->b != NONE && op->b != op->a)
		fuser->values[value->b].n_readers--;
	fuser->in[op->dst] = value->replaced;
	*op = make_op(OP_NOP, op->insn);
}

/* x << n >> n */
static bool fuse_shift_pair(struct fuser *fuser, struct op *op)
{
	struct op *left = movable(fuser, op->a, OP_SHL);
	int64_t kept = width_of(op) - op->imm;
	bool wide = op->wide || op->kind == OP_SHR;

	if (!left || left->b != OP_IMM || left->imm != op->imm ||
	    left->wide != op->wide || !op->imm ||
	    (kept != 8 && kept != 16 && kept != 32))
		return false;
	become_unary(op, op->kind == OP_SHR ? OP_ZEXT : OP_SEXT, left->a,
		     kept / 8);
	op->wide = wide;
	remove_op(fuser, left);
	return true;
}

/* A shift of x's lower half, which an extension or a mask has picked. */
static bool fuse_narrow_shift(struct fuser *fuser, struct op *op)
{
	struct op *low = movable(fuser, op->a, OP_ZEXT);
	struct op *mask = movable(fuser, op->a, OP_AND);

	if (op->kind != OP_SHR || op->imm >= 32)
		return false;
	if (mask && mask->b == OP_IMM && !mask->wide &&
	    (uint32_t)~mask->imm >> op->imm == 0)
		low = mask;
	else if (!low || low->size != 4)
		return false;
	op->a = low->a;
	op->wide = false;
	remove_op(fuser, low);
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
	struct op *left = sole_source(fuser, op->a);
	struct op *right = sole_source(fuser, op->b);
	const struct op *kept;

	if (left && left->kind == OP_SHR) {
		left = right;
		right = sole_source(fuser, op->a);
	}
	if (!left || !right || left->kind != OP_SHL || right->kind != OP_SHR ||
	    left->b != OP_IMM || right->b != OP_IMM ||
	    left->wide != right->wide || (left->wide && !op->wide) ||
	    left->imm + right->imm != width_of(left) ||
	    !shift_one_value(fuser, left, right))
		return false;

	kept = movable(fuser, left->dst, OP_SHL);
	if (!kept)
		kept = movable(fuser, right->dst, OP_SHR);
	if (!kept)
		return false;
	op->kind = OP_ROL;
	op->wide = left->wide;
	op->a = kept->a;
	bctr_jit_set_imm(op, left->imm);
	remove_op(fuser, left);
	remove_op(fuser, right);
	return true;
}

/* A load stays in its place, and takes the extension in. */
static bool fuse_signed_load(struct fuser *fuser, struct op *op)
{
	struct op *load = sole_source(fuser, op->a);

	if (!load || load->kind != OP_LOAD || load->size != op->size ||
	    !op->wide)
		return false;
	load->kind = OP_LOAD_SIGNED;
	become_move(op, op->a, 0);
	return true;
}

static bool fuse_sum(struct fuser *fuser, struct op *op)
{
	struct op *sum = movable(fuser, op->a, OP_ADD);

	if (!sum || !sum->wide)
		return false;
	if (sum->b == OP_IMM && fits_signed(op->offset + sum->imm, 16))
		op->offset += sum->imm;
	else if (sum->b != OP_IMM && op->index == OP_NONE &&
		 fuser->features & LOWERS_INDEX)
		op->index = sum->b;
	else
		return false;
	op->a = sum->a;
	remove_op(fuser, sum);
	return true;
}

static bool fuse_scale(struct fuser *fuser, struct op *op, uint8_t scaled,
		       uint8_t other)
{
	struct op *shift = movable(fuser, scaled, OP_SHL);

	if (op->index == OP_NONE || op->scale || !shift || !shift->wide ||
	    shift->b != OP_IMM || shift->imm > 3)
		return false;
	op->a = other;
	op->index = shift->a;
	op->scale = shift->imm;
	remove_op(fuser, shift);
	return true;
}

static bool fuse_once(struct fuser *fuser, struct op *op)
{
	if (is_plain_access(op))
		return fuse_sum(fuser, op) ||
		       fuse_scale(fuser, op, op->index, op->a) ||
		       fuse_scale(fuser, op, op->a, op->index);
	if ((op->kind == OP_SHR || op->kind == OP_SAR) && op->b == OP_IMM)
		return fuse_shift_pair(fuser, op) ||
		       fuse_narrow_shift(fuser, op);
	if (op->kind == OP_OR && fuser->features & LOWERS_ROTATE)
		return fuse_rotate(fuser, op);
	return op->kind == OP_SEXT && fuse_signed_load(fuser, op);
}

static void record(struct fuser *fuser, const struct op *op)
{
	uint32_t read = regs_read(op), written = regs_written(op);

	*value_of(fuser, op) = (struct value){ fuser->in[op->a],
					       fuser->in[op->b],
					       fuser->in[op->dst], 0 };
	for (unsigned int reg = 0; reg < OP_N_REGS; reg++) {
		if (read & reg_set(reg) && fuser->in[reg] != NONE)
			fuser->values[fuser->in[reg]].n_readers++;
		if (written & reg_set(reg))
			fuser->in[reg] = fuser->at;
	}
}

int bctr_jit_fuse(struct unit *unit, struct function *function)
{
	struct fuser fuser = {
		.ops = unit->ops + function->first,
		.live = unit->live + function->first,
		.values = calloc(function->end - function->first,
				 sizeof(struct value)),
		.features = unit->lowering->features,
	};

	if (!fuser.values)
		return fail_memory(unit);
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		for (size_t reg = 0; reg < ARRAY_SIZE(fuser.in); reg++)
			fuser.in[reg] = NONE;
		for (; fuser.at < function->blocks[i].end - function->first;
		     fuser.at++) {
			while (fuse_once(&fuser, &fuser.ops[fuser.at]))
				continue;
			record(&fuser, &fuser.ops[fuser.at]);
		}
	}
	free(fuser.values);
	return 0;
}
