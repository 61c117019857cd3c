/* SPDX-License-Identifier: MIT */
/* A block while its ops are merged: what fuse.c and its patterns share. */
#ifndef LIB_JIT_OPT_FUSER_H
#define LIB_JIT_OPT_FUSER_H

#include "lib/jit/effects.h"
#include "lib/jit/opt/opt.h"

/*
 * A value is known by the op that made it, or as NONE if the block began with
 * it.
 */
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

static inline struct value *value_of(const struct fuser *fuser,
				     const struct op *op)
{
	return &fuser->values[op - fuser->ops];
}

/* The op that set `reg`, if nothing but one operand of this op needs that. */
struct op *bctr_jit_sole_source(const struct fuser *fuser, unsigned int reg);
/* Likewise, if it is of this kind and its operands would still be there. */
struct op *bctr_jit_movable(const struct fuser *fuser, unsigned int reg,
			    enum op_kind kind);
void bctr_jit_remove_op(struct fuser *fuser, struct op *op);

/* Each returns whether it has merged something into `op`. */
bool bctr_jit_fuse_bits(struct fuser *fuser, struct op *op);
bool bctr_jit_fuse_address(struct fuser *fuser, struct op *op);

#endif
