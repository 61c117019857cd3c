// SPDX-License-Identifier: MIT
/* One run of a program, and the C that its code calls back. */
#include "lib/jit/run/run.h"

#include <benchctr/safepoint.h>
#include <inttypes.h>

struct program_run {
	struct run run; /* first, as dispatch() is given only this */
	const struct bctr_program *program;
};

/* Calls the helpers that are safepoints, or are not known until now. */
static uint64_t dispatch(uint64_t r1, uint64_t r2, uint64_t r3, uint64_t r4,
			 uint64_t r5, struct run *run)
{
	const struct helper *helper = bctr_jit_find_helper(
		((struct program_run *)run)->program, run->callee);
	uint64_t result;

	if (!helper) {
		run->status = -EFAULT;
		return 0;
	}
	result = helper->fn(r1, r2, r3, r4, r5);
	if (helper->is_safepoint)
		run->status = bctr_poll_at(run->base);
	return result;
}

static int explain_fault(const struct bctr_program *program, int64_t status)
{
	static const struct {
		int error;
		const char *text;
	} faults[N_FAULTS] = {
		[FAULT_TRAP] = { ENOEXEC,
				 "a trap: the program reached __builtin_trap(), or code that its compiler took for unreachable" },
		[FAULT_BAD_JUMP] = { EFAULT,
				     "a jump through a register that holds none of its labels" },
		[FAULT_DEAD_END] = { ENOEXEC,
				     "a call returned, and its function has no code after it" },
	};
	const struct function_name *function = program->function_names;
	enum fault fault = (status - 1) % N_FAULTS;
	uint32_t insn = (status - 1) / N_FAULTS;

	while (function->end <= insn)
		function++;
	return bctr_fail(faults[fault].error, "instruction %u, in %.48s: %s",
			 insn, function->name, faults[fault].text);
}

static int explain_status(const struct bctr_program *program,
			  const struct run *run)
{
	if (run->status > 0)
		return explain_fault(program, run->status);
	switch (run->status) {
	case -EOVERFLOW:
		return bctr_fail(EOVERFLOW,
				 "the run is out of stack, which has %zu bytes",
				 program->stack_size);
	case -EFAULT:
		return bctr_fail(
			EFAULT,
			"a call through a register that holds %#" PRIx64
			", which is no function or helper",
			run->callee);
	default:
		return bctr_fail(ECANCELED, "the run was cancelled");
	}
}

static uintptr_t end_of(const struct mapping *mapping)
{
	return (uintptr_t)mapping->start + mapping->length;
}

static int run_on_stack(const struct bctr_program *program,
			const struct stack *stack, void *memory, size_t length,
			uint64_t *result)
{
	uintptr_t top = end_of(&stack->frames);
	struct program_run state = {
		.run = { .args = { (uintptr_t)memory, length },
			 .entry = program->entry,
			 .leave = program->leave,
			 .stack_top = top,
			 .stack_limit = top - program->stack_size,
			 .shadow_top = end_of(&stack->shadow),
			 .dispatch = dispatch,
			 .table = program->table },
		.program = program,
	};
	int err = bctr_managed_enter();
	uint64_t r0, n_begun = 0;

	if (err)
		return err;
	state.run.base = bctr_base();
	if (program->profiler)
		n_begun = bctr_jit_begin_profiled_run(program, &state.run);
	r0 = program->enter_run(&state.run);
	if (program->profiler)
		bctr_jit_end_profiled_run(program, &state.run, n_begun);
	bctr_managed_leave();

	if (state.run.status)
		return name_error(program, explain_status(program, &state.run));
	if (result)
		*result = r0;
	return 0;
}

int bctr_jit_run(struct bctr_program *program, void *memory, size_t length,
		 uint64_t *result)
{
	struct stack stack;
	int err;

	if (!program)
		return bctr_fail_null("the program");
	bctr_jit_ref(program);
	err = bctr_jit_take_stack(&stack, program->stack_size);
	if (!err) {
		err = run_on_stack(program, &stack, memory, length, result);
		bctr_jit_return_stack(&stack);
	}
	bctr_jit_free(program);
	return err;
}
