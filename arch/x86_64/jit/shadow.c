// SPDX-License-Identifier: MIT
/*
 * To a run's shadow stack and back. One that is not in use has a token below
 * its pointer: rstorssp moves to the stack that a token is on, and saveprevssp
 * leaves one on the stack that was left. Both fault where there is no shadow
 * stack, as incssp does. rdssp then does nothing.
 */
#include "arch/x86_64/jit/lower.h"

#define MAX_POPS 255 /* incssp takes the lowest byte of its register */

#ifdef __x86_64__
bool bctr_x86_64_has_shadow_stack(void)
{
	uint64_t pointer = 0;

	__asm__ volatile("rdsspq %0" : "+r"(pointer));
	return pointer;
}
#endif

static size_t skip_if_zero(struct code *code, unsigned int reg)
{
	x86_test(code, 8, reg, reg);
	return x86_skip(code, X86_E);
}

static void switch_to(struct code *code, unsigned int pointer)
{
	x86_rstorssp(code, x86_at(pointer, -8));
	x86_saveprevssp(code);
}

void bctr_x86_64_enter_shadow(struct code *code)
{
	size_t has_none;

	x86_load(code, X86_RDX, IN_RUN(shadow_top));
	has_none = skip_if_zero(code, X86_RDX);
	x86_rdssp(code, X86_RCX);
	x86_store(code, IN_RUN(host[1]), X86_RCX);
	switch_to(code, X86_RDX);
	x86_land(code, has_none);
}

/* As many entries as rdx says. Even a pop of none would read past the top. */
static void pop_entries(struct code *code)
{
	size_t again = code->length, done = skip_if_zero(code, X86_RDX);

	x86_mov_imm(code, X86_RCX, MAX_POPS);
	x86_alu(code, 8, X86_CMP, X86_RDX, X86_RCX);
	x86_cmov(code, X86_B, X86_RCX, X86_RDX);
	x86_incssp(code, X86_RCX);
	x86_alu(code, 8, X86_SUB, X86_RDX, X86_RCX);
	x86_jump(code, X86_ALWAYS, true, again);
	x86_land(code, done);
}

void bctr_x86_64_leave_shadow(struct code *code)
{
	size_t has_none, is_off;

	x86_load(code, X86_RDX, IN_RUN(shadow_top));
	has_none = skip_if_zero(code, X86_RDX);
	/* A helper's dlopen() of an unmarked library may have turned it off. */
	x86_mov_imm(code, X86_RCX, 0);
	x86_rdssp(code, X86_RCX);
	is_off = skip_if_zero(code, X86_RCX);
	x86_alu(code, 8, X86_SUB, X86_RDX, X86_RCX);
	x86_shift(code, 8, X86_SHR, X86_RDX, 3);
	pop_entries(code);
	x86_load(code, X86_RDX, IN_RUN(host[1]));
	switch_to(code, X86_RDX);
	x86_land(code, has_none);
	x86_land(code, is_off);
}
