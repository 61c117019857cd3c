/* SPDX-License-Identifier: MIT */
/*
 * What the JIT's passes work on, and a target lowers: eBPF, decoded, and with
 * three operands.
 *
 * An op that is not `wide` ignores the upper halves of its operands, and clears
 * that of its result. No op changes a register other than `dst`, calls apart,
 * and any of its registers may be the same. OP_FP is never a `dst`, but may be
 * any source.
 */
#ifndef ARCH_OP_H
#define ARCH_OP_H

#include <stdbool.h>
#include <stdint.h>

#define OP_FP 10 /* r10 */
#define OP_N_REGS 11
#define OP_IMM 11 /* as `b`: the operand is `imm` */
#define OP_NONE 12 /* the op has no such operand */

/*
 * With LOWERS_SELECT, two scratch registers hold values from one op to the
 * next, unless it divides, calls, is atomic, or reads OP_FP but as an address.
 */
#define OP_SPARE 13
#define OP_N_SPARES 2

/* The `size` of an OP_RETURN that returns r2 as well as r0. */
#define OP_PAIR_SIZE 16

/* Turns the address of a label into its key: see lib/jit/load/labels.c. */
#define KEY_FACTOR 0x40000001

/*
 * An `imm` that stands for `b` fits int32_t, and is sign extended, also where
 * the op is unsigned or not wide. Only OP_MOV and calls have larger ones.
 */
enum op_kind {
	OP_MOV, /* dst = b */

	/* dst = a op b */
	OP_ADD, /* with LOWERS_INDEX, a register `b` is shifted by `scale` */
	OP_SUB,
	OP_MUL,
	OP_AND,
	OP_OR,
	OP_XOR,
	/*
	 * A register's count is taken modulo the width. An `imm` is below it.
	 */
	OP_SHL,
	OP_SHR,
	OP_SAR,
	OP_ROL, /* only with LOWERS_ROTATE, and only by an `imm` */
	/*
	 * x / 0 is 0, and x % 0 is x. The lowest number / -1 is itself, and
	 * % -1 is 0. Signed ones truncate. An `imm` is never 0, 1 or, where the
	 * op is signed, -1.
	 */
	OP_UDIV,
	OP_UMOD,
	OP_SDIV,
	OP_SMOD,

	OP_NEG, /* dst = -a */
	/* dst = the low `size` bytes of a, ... */
	OP_ZEXT, /* zero extended: size 1, 2 or 4 */
	OP_SEXT, /* sign extended to the width: size 1, 2 or, if wide, 4 */
	OP_SWAP, /* reversed and zero extended: size 2, 4 or 8 */

	/*
	 * `size` bytes at a + offset, in the host's order; `offset` fits
	 * int16_t. The address may be misaligned, unless `a` is OP_FP, which is
	 * a multiple of 16, and `offset` a multiple of the size. With
	 * LOWERS_INDEX, (index << scale) is added unless `index` is OP_NONE.
	 */
	OP_LOAD, /* into dst, zero extended */
	OP_LOAD_SIGNED, /* into dst, sign extended to 64 bits: size 1, 2 or 4 */
	OP_STORE, /* from b */

	/*
	 * On `size` bytes, 4 or 8, at a + offset, which is aligned. They are
	 * sequentially consistent, and `b` is a register. `dst` gets the old
	 * value, zero extended: it is b, or OP_NONE.
	 */
	OP_ATOMIC_ADD,
	OP_ATOMIC_AND,
	OP_ATOMIC_OR,
	OP_ATOMIC_XOR,
	OP_XCHG, /* dst is b */
	OP_CMPXCHG, /* stores b if the old value equals r0; dst is r0 */
	/* Likewise aligned, but on 1, 2, 4 or 8 bytes, and ordered one way. */
	OP_LOAD_ACQUIRE, /* into dst, zero extended, before any later access */
	OP_STORE_RELEASE, /* from b, a register, after any earlier access */

	/*
	 * Calls pass r1 to r5, and set r0. They keep r6 to r10, and leave r1 to
	 * r5 undefined, but for the r2 of a function that returns a pair.
	 */
	OP_CALL_HELPER, /* the C function at the address `imm` */
	/*
	 * Sets run->callee to b, whose `imm` may have 64 bits, and calls
	 * run->dispatch(r1, r2, r3, r4, r5, run). Then goes to run->leave if
	 * run->status is not 0.
	 */
	OP_CALL_CHECKED,
	/*
	 * run->table has `offset` bytes, and holds the addresses of functions.
	 * If b - imm, unsigned, is below `offset` and a multiple of 8, it calls
	 * the one that far into the table, as OP_CALL would. Otherwise it is
	 * OP_CALL_CHECKED. `b` is a register, and `imm` a multiple of 8.
	 */
	OP_CALL_INDIRECT,

	/* With LOWERS_SELECT: a comparison, any moves, then a count or not. */
	OP_COMPARE, /* a with b, as OP_BRANCH does */
	OP_MOVE_IF, /* dst = b, a register, if `cond` held */
	OP_COUNT_IF, /* adds 1 to base[target] if it held */
	OP_COUNT_AT, /* with LOWERS_COUNT_AT: adds 1 to base[target + a] */

	OP_ENTER, /* a function's first op: makes its frame */
	OP_RETURN, /* undoes that, and returns r0 or a pair */
	OP_LEAVE, /* sets run->status to `imm`, and goes to run->leave */
	/*
	 * If b * KEY_FACTOR - imm, unsigned, is below `offset`, it goes to the
	 * address that many entries past run->table[target]. Otherwise it does
	 * nothing. `b` is a register.
	 */
	OP_JUMP_TABLE,
	OP_JUMP_PAD, /* a landing pad, at each such address */

	/* These go to a label, and to lowering.branch(). */
	OP_JUMP,
	OP_BRANCH, /* if a `cond` b; `offset` is frame.size, to find OP_FP by */
	OP_CALL, /* the label is at a function's OP_ENTER */
	OP_CHECK_STACK, /* if the stack pointer is below run->stack_limit */

	/* The driver emits these itself. */
	OP_NOP,
	OP_LABEL,
	OP_COPY, /* what was a call of memmove(r1, r2, size) */
	OP_FILL, /* and of memset(r1, imm, size) */
	OP_ORDER, /* and of memcmp(r1, r2, size) */
	OP_COUNT,
	OP_COUNT_TARGET, /* b, in the type profile of a call */
	OP_POLL_TEST,
	OP_POLL_SLOW,
};

/* Flipping the lowest bit negates one. */
enum op_cond {
	COND_EQ,
	COND_NE,
	COND_ULT,
	COND_UGE,
	COND_ULE,
	COND_UGT,
	COND_SLT,
	COND_SGE,
	COND_SLE,
	COND_SGT,
	COND_SET, /* a & b is not 0 */
	COND_CLEAR,
};

struct op {
	uint8_t kind; /* enum op_kind */
	uint8_t dst, a, b; /* an eBPF register's number, OP_IMM or OP_NONE */
	uint8_t index, scale;
	uint8_t size;
	uint8_t cond; /* enum op_cond */
	bool wide;
	int32_t offset;
	int64_t imm;
	uint32_t target; /* the driver's: a label, a counter or a call */
	uint32_t insn; /* the instruction that it came from */
};

#endif
