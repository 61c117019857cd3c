/* SPDX-License-Identifier: MIT */
/* What ops read and write. A set of registers has bit n for rn. */
#ifndef LIB_JIT_EFFECTS_H
#define LIB_JIT_EFFECTS_H

#include "arch/code.h"
#include "arch/op.h"

#define ARGUMENT_REGS 0x3eu

/* The largest sizes of OP_COPY and OP_ORDER, and of OP_FILL. */
#define MAX_COPY 32
#define MAX_FILL 64

/* The empty set for OP_IMM and OP_NONE. */
static inline uint32_t reg_set(unsigned int reg)
{
	return reg < OP_N_REGS ? 1u << reg : 0;
}

/* In unit.live, a register's upper half has a bit of its own. */
static inline uint32_t upper_halves(uint32_t regs)
{
	return regs << 16;
}

static inline uint32_t both_halves(uint32_t regs)
{
	return regs | upper_halves(regs);
}

static inline struct op make_op(enum op_kind kind, uint32_t insn)
{
	return (struct op){ .kind = kind,
			    .dst = OP_NONE,
			    .a = OP_NONE,
			    .b = OP_NONE,
			    .index = OP_NONE,
			    .wide = true,
			    .insn = insn };
}

/* Turns an op into one of a single operand, with the same `dst`. */
static inline void become_unary(struct op *op, enum op_kind kind,
				unsigned int a, unsigned int size)
{
	op->kind = kind;
	op->a = a;
	op->b = OP_NONE;
	op->size = size;
	op->wide = true;
}

static inline void become_move(struct op *op, unsigned int b, int64_t imm)
{
	become_unary(op, OP_MOV, OP_NONE, 0);
	op->b = b;
	op->imm = imm;
}

static inline bool is_call(const struct op *op)
{
	return op->kind == OP_CALL ||
	       (op->kind >= OP_CALL_HELPER && op->kind <= OP_CALL_INDIRECT);
}

/* It is no call any more, but changes the same registers. */
static inline bool was_call(const struct op *op)
{
	return op->kind >= OP_COPY && op->kind <= OP_ORDER;
}

static inline bool returns_pair(const struct op *op)
{
	return op->kind == OP_RETURN && op->size == OP_PAIR_SIZE;
}

/* The run can be abandoned in it. A plain helper always returns. */
static inline bool can_abandon_at(const struct op *op)
{
	return (is_call(op) && op->kind != OP_CALL_HELPER) ||
	       op->kind == OP_JUMP_TABLE || op->kind == OP_LEAVE;
}

/* Control never goes on from it to the next instruction. */
static inline bool never_falls(const struct op *op)
{
	return op->kind == OP_JUMP || op->kind == OP_JUMP_TABLE ||
	       op->kind == OP_RETURN || op->kind == OP_LEAVE;
}

/* It does nothing but set `dst`. */
static inline bool is_pure(const struct op *op)
{
	return op->kind <= OP_SWAP;
}

static inline bool is_plain_access(const struct op *op)
{
	return op->kind >= OP_LOAD && op->kind <= OP_STORE;
}

static inline bool is_atomic(const struct op *op)
{
	return op->kind >= OP_ATOMIC_ADD && op->kind <= OP_STORE_RELEASE;
}

static inline bool is_shift(const struct op *op)
{
	return op->kind >= OP_SHL && op->kind <= OP_ROL;
}

static inline bool is_division(const struct op *op)
{
	return op->kind >= OP_UDIV && op->kind <= OP_SMOD;
}

/* The same condition, with its operands swapped. */
static inline enum op_cond mirror(enum op_cond cond)
{
	if (cond < COND_ULT || cond > COND_SGT)
		return cond;
	return COND_ULT + ((cond - COND_ULT) ^ 3);
}

static inline unsigned int width_of(const struct op *op)
{
	return op->wide ? 64 : 32;
}

/* The lower half of its result depends on its operands' lower halves alone. */
static inline bool can_narrow(const struct op *op)
{
	if (op->kind == OP_SHL)
		return op->b == OP_IMM && op->imm < 32;
	return (op->kind >= OP_ADD && op->kind <= OP_XOR) || op->kind == OP_NEG;
}

static inline uint32_t regs_read(const struct op *op)
{
	uint32_t regs = reg_set(op->a) | reg_set(op->b) | reg_set(op->index);

	if (is_call(op))
		return regs | ARGUMENT_REGS;
	if (was_call(op))
		return reg_set(1) | (op->kind == OP_FILL ? 0 : reg_set(2));
	if (returns_pair(op))
		return reg_set(0) | reg_set(2);
	if (op->kind == OP_RETURN || op->kind == OP_CMPXCHG)
		return regs | reg_set(0);
	return regs;
}

static inline uint32_t regs_written(const struct op *op)
{
	return is_call(op) || was_call(op) ? ARGUMENT_REGS | reg_set(0) :
					     reg_set(op->dst);
}

/* Gives an op the operand `imm`, in the form that arch/op.h promises. */
void bctr_jit_set_imm(struct op *op, int32_t imm);

#endif
