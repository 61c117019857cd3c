// SPDX-License-Identifier: MIT
/*
 * Within a block, merges an op into the only op that reads its result. The
 * patterns are in fuse_address.c and fuse_bits.c.
 */
#include "lib/jit/opt/fuser.h"

#include <stdlib.h>

struct op *bctr_jit_sole_source(const struct fuser *fuser, unsigned int reg)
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

/* Whether `reg` would hold `value` now, if the op `gone` were removed. */
static bool would_hold(const struct fuser *fuser, unsigned int reg,
		       uint32_t value, const struct op *gone)
{
	return fuser->in[reg] == value ||
	       (fuser->in[reg] == gone - fuser->ops &&
		value_of(fuser, gone)->replaced == value);
}

struct op *bctr_jit_movable(const struct fuser *fuser, unsigned int reg,
			    enum op_kind kind)
{
	struct op *source = bctr_jit_sole_source(fuser, reg);

	if (!source || source->kind != kind ||
	    !would_hold(fuser, source->a, value_of(fuser, source)->a, source) ||
	    !would_hold(fuser, source->b, value_of(fuser, source)->b, source))
		return NULL;
	return source;
}

void bctr_jit_remove_op(struct fuser *fuser, struct op *op)
{
	const struct value *value = value_of(fuser, op);

	if (value->a != NONE)
		fuser->values[value->a].n_readers--;
	if (value->b != NONE && op->b != op->a)
		fuser->values[value->b].n_readers--;
	fuser->in[op->dst] = value->replaced;
	*op = make_op(OP_NOP, op->insn);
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
		return fail_memory();
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		for (size_t reg = 0; reg < ARRAY_SIZE(fuser.in); reg++)
			fuser.in[reg] = NONE;
		for (; fuser.at < function->blocks[i].end - function->first;
		     fuser.at++) {
			struct op *op = &fuser.ops[fuser.at];

			while (bctr_jit_fuse_address(&fuser, op) ||
			       bctr_jit_fuse_bits(&fuser, op))
				continue;
			record(&fuser, op);
		}
	}
	free(fuser.values);
	return 0;
}
