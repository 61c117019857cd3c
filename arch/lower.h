/* SPDX-License-Identifier: MIT */
/*
 * What a target supplies to the JIT. The driver, in lib/jit/, orders the ops,
 * resolves labels and emits counts and polls; a lowering only writes one op at
 * a time. It keeps no state and cannot fail. Each op is lowered several times,
 * to measure and then to write, and must always take the same length.
 *
 * A lowering gives each eBPF register a home, and keeps two more values at hand
 * through all calls: the thread's base and the run. Its scratch registers and
 * the flags are dead between ops, but see LOWERS_SELECT in arch/op.h, and a
 * delay slot is filled within its op.
 *
 * How one function calls another is its own affair, so it may use register
 * windows: only r1 to r5 go in, and only r0 and r2 come out.
 */
#ifndef ARCH_LOWER_H
#define ARCH_LOWER_H

#include "arch/code.h"
#include "arch/op.h"

#include <benchctr/stub.h>

/* A point in a frame of generated code. */
struct position {
	uintptr_t pc; /* past the start of its op, and not past the end */
	const uint8_t *sp; /* as in the register, with any bias */
	uintptr_t link; /* the register for a return address, if there is one */
};

/* What generated code knows of one run. Every field is 64 bits wide. */
struct run {
	uint64_t args[5]; /* r1 to r5 at the entry */
	uint64_t *base;
	uintptr_t entry; /* the function to call */
	uintptr_t leave; /* where lowering.leave() wrote its code */
	/*
	 * The run has a stack of its own, and both of these are true addresses,
	 * with no bias, and multiples of 64. Below the limit there is room for
	 * the largest frame, and for helpers and signal handlers.
	 */
	uintptr_t stack_top;
	uintptr_t stack_limit;
	int64_t status; /* 0, or why the run was left */
	uint64_t callee;
	uint64_t (*dispatch)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
			     struct run *);
	uint64_t host[4]; /* for enter_run(), to find its way back */
	const uintptr_t *table; /* for OP_CALL_INDIRECT and OP_JUMP_TABLE */
	struct position left_at; /* if `status` is not 0 */
	/* The end of its empty shadow stack, with a token below it; or 0. */
	uintptr_t shadow_top;
};

#define RUN_OFFSET(field) ((int32_t)offsetof(struct run, field))

static inline uintptr_t word_at(const uint8_t *address)
{
	return *(const uintptr_t *)(const void *)address;
}

/*
 * r10 is a multiple of this, as clang takes it for as aligned as any local. So
 * is the stack that a function takes, if it has a frame or a call.
 */
#define FRAME_ALIGN 64

/* Facts about the function that an op is in. */
struct frame {
	/* Bytes below r10, up to 32 KiB. 0 if r10 is unused. */
	uint32_t size;
	uint16_t written; /* bit n: it writes rn, so r6 to r9 need saving */
	bool calls; /* it has a call of any kind; stubs are not calls */
	/* The entry, or one in run->table: OP_ENTER has a landing pad. */
	bool is_called_indirectly;
};

/* Ops that only a target that asks for them will see. */
#define LOWERS_ROTATE 0x1u
#define LOWERS_INDEX 0x2u
/* An op that is not wide costs no more, so wide ones may be narrowed. */
#define LOWERS_NARROW 0x4u
#define LOWERS_SELECT 0x8u
#define LOWERS_COUNT_AT 0x10u /* needs LOWERS_ROTATE and LOWERS_SELECT */

/* A branch has this many forms. No code is longer than 1 GiB. */
#define N_FORMS 3

struct lowering {
	bool is_host; /* the library runs on this processor */
	/* Whether the calling thread has one. NULL if no thread can. */
	bool (*has_shadow_stack)(void);
	/* mprotect()'s flag that enforces landing pads, or 0. May be NULL. */
	int (*guard_flag)(void);
	uint32_t features; /* LOWERS_* */
	/* Powers of two, up to 64. */
	unsigned int function_align, loop_align;
	/* OP_CALL goes this far into an OP_ENTER that has one. */
	unsigned int landing_pad_size;

	/*
	 * The C function `uint64_t enter_run(struct run *run)`. It saves what
	 * the C ABI asks, moves to the run's stacks, loads the base and r1 to
	 * r5, calls run->entry as OP_CALL would, and falls through to the code
	 * of leave().
	 */
	void (*enter_run)(struct code *code);
	/*
	 * Goes back to the host's stack, and returns r0 from enter_run(). A run
	 * that is abandoned comes here from any depth, and r0 then means
	 * nothing. It fills in run->left_at, and leaves the frames as they are.
	 * It empties the shadow stack, for the next run.
	 */
	void (*leave)(struct code *code);
	/* From a point in an abandoned frame to the call that made it. */
	void (*unwind)(const struct frame *frame, struct position *position);

	/* Any op before OP_JUMP. */
	void (*op)(struct code *code, const struct frame *frame,
		   const struct op *op);
	/*
	 * An op with a label, which lies `distance` bytes from the op's start.
	 * Returns whether this form reaches that far, and writes the same
	 * length either way. A form is no shorter than the one before, and may
	 * be the same. Each reaches all that is nearer than something it
	 * reaches, and the last reaches any label.
	 */
	bool (*branch)(struct code *code, const struct op *op,
		       unsigned int form, int64_t distance);

	/* `length` bytes that do nothing, or that trap. */
	void (*pad)(struct code *code, size_t length);
	void (*trap)(struct code *code, size_t length);

	/*
	 * Fills in a zeroed site, for a counter or poll stub between two ops:
	 * `arch`, the base, the scratch registers and the flags. Stubs come
	 * only after OP_ENTER, but in any function, so a poll's slow path must
	 * find the stack as it needs it in a leaf too.
	 */
	void (*site)(const struct frame *frame, struct bctr_site *site);
	/* The hardware number of r0 to r9, for a stub that adds a register. */
	const uint8_t *regs;
};

/* NULL if this processor has none. */
const struct lowering *bctr_host_lowering(void);

#endif
