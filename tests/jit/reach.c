// SPDX-License-Identifier: MIT
/*
 * Each form of each branch, run at the greatest distance that it claims to
 * reach. Programs are too short for the longest forms, so this drives the
 * host's lowering itself, over a mapping that is nearly all a hole.
 */
#include "arch/lower.h"
#include "tests/support/support.h"

#include <sys/mman.h>

#define LONGEST_CODE (INT64_C(1) << 30)
#define STEP 4 /* a multiple of every target's instruction alignment */
#define MARGIN 4096 /* holds enter_run(), or a function */

enum {
	FELL_THROUGH = 1,
	ARRIVED
};

static const struct op branches[] = {
	{ .kind = OP_JUMP, .a = OP_NONE, .b = OP_NONE },
	{ .kind = OP_CALL, .a = OP_NONE, .b = OP_NONE },
	/* These are taken if r1 is 1, and not if it is 0. */
	{ .kind = OP_BRANCH,
	  .cond = COND_NE,
	  .a = 1,
	  .b = OP_IMM,
	  .wide = true },
	{ .kind = OP_BRANCH,
	  .cond = COND_SET,
	  .a = 1,
	  .b = OP_IMM,
	  .imm = 0x1234567 },
};

static const struct lowering *lowering;

static int64_t reach(const struct op *op, unsigned int form, int direction)
{
	int64_t reached = 0;

	for (int64_t step = LONGEST_CODE / 2; step >= STEP; step /= 2) {
		struct code measure = { 0 };

		if (lowering->branch(&measure, op, form,
				     direction * (reached + step)))
			reached += step;
	}
	return direction * reached;
}

static void put(struct code *code, bool calls, enum op_kind kind, int64_t imm)
{
	struct frame frame = { .calls = calls };
	struct op op = { .kind = kind,
			 .a = OP_NONE,
			 .b = OP_IMM,
			 .index = OP_NONE,
			 .wide = true,
			 .imm = imm };

	lowering->op(code, &frame, &op);
}

static void put_enter_and_leave(struct code *code, struct run *run)
{
	lowering->enter_run(code);
	run->leave = (uintptr_t)code->bytes + code->length;
	lowering->leave(code);
}

/* The function is a leaf if it can be, as a long jump may borrow its link. */
static void put_trip(struct code *code, const struct op *op, unsigned int form,
		     int64_t distance)
{
	bool calls = op->kind == OP_CALL;
	size_t label;

	put(code, calls, OP_ENTER, 0);
	put(code, calls, OP_MOV, FELL_THROUGH);
	label = code->length + distance;
	ck_assert(lowering->branch(code, op, form, distance));
	put(code, calls, OP_RETURN, 0);

	code->length = label;
	if (calls)
		put(code, false, OP_ENTER, 0);
	put(code, false, OP_MOV, ARRIVED);
	put(code, false, OP_RETURN, 0);
}

static void travel(const struct op *op, unsigned int form, int64_t distance)
{
	static _Alignas(64) char stack[65536];
	size_t span = distance < 0 ? -distance : distance;
	size_t length = span + (size_t)3 * MARGIN;
	struct run run = { .stack_top = (uintptr_t)stack + sizeof(stack) };
	struct code code = { .bytes = mmap(NULL, length, PROT_READ | PROT_WRITE,
					   MAP_PRIVATE | MAP_ANONYMOUS |
						   MAP_NORESERVE,
					   -1, 0) };
	uint64_t (*enter_run)(struct run *) =
		(uint64_t(*)(struct run *))code.bytes;

	ck_assert_ptr_ne(code.bytes, MAP_FAILED);
	put_enter_and_leave(&code, &run);
	code.length = MARGIN + (distance < 0 ? span : 0);
	run.entry = (uintptr_t)code.bytes + code.length;
	put_trip(&code, op, form, distance);
	ck_assert_int_eq(mprotect(code.bytes, length, PROT_READ | PROT_EXEC),
			 0);
	bctr_flush_icache(code.bytes, (size_t)2 * MARGIN);
	bctr_flush_icache(code.bytes + span, (size_t)3 * MARGIN);

	ck_assert_uint_eq(enter_run(&run),
			  op->kind == OP_BRANCH ? FELL_THROUGH : ARRIVED);
	run.args[0] = 1;
	ck_assert_uint_eq(enter_run(&run), ARRIVED);
	munmap(code.bytes, length);
}

START_TEST(every_form_goes_as_far_as_it_says)
{
	const struct op *op = &branches[_i];

	lowering = bctr_host_lowering();
	if (!lowering) {
		report_skip("this processor has no JIT");
		return;
	}
	for (int direction = -1; direction <= 1; direction += 2) {
		for (unsigned int form = 0; form < N_FORMS; form++)
			travel(op, form, reach(op, form, direction));
		ck_assert_int_eq(reach(op, N_FORMS - 1, direction),
				 direction * (LONGEST_CODE - STEP));
	}
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, every_form_goes_as_far_as_it_says, 0,
			    ARRAY_SIZE(branches));
}
