// SPDX-License-Identifier: MIT
/*
 * Which calls are sure to return once. Each block with any other call costs one
 * more probe, and IR that has not been optimised says little. So the module's
 * own functions are looked into.
 */
#include "lib/base/error.h"
#include "lib/llvm/plan.h"

#include <string.h>

#define COROUTINE_SUSPEND "llvm.coro.suspend"

/* Or may another definition take its place? */
static bool is_final(LLVMValueRef function)
{
	LLVMLinkage linkage = LLVMGetLinkage(function);

	return linkage != LLVMWeakAnyLinkage &&
	       linkage != LLVMLinkOnceAnyLinkage;
}

static bool returns_once(const struct module *module, LLVMValueRef call)
{
	const struct function *callee;

	if (bctr_ir_has_attribute(call, "returns_twice") ||
	    bctr_ir_has_attribute(call, "noreturn"))
		return false;
	if (bctr_ir_has_attribute(call, "willreturn") &&
	    bctr_ir_has_attribute(call, "nounwind"))
		return true;
	callee = find_function(module, LLVMGetCalledValue(call));
	return callee && is_final(callee->ir) && !callee->may_not_return;
}

bool bctr_plan_may_stop_in(const struct module *module, LLVMBasicBlockRef block)
{
	for_each_instruction(insn, block)
		if (LLVMIsAResumeInst(insn) ||
		    (bctr_ir_is_call(insn) && !returns_once(module, insn)))
			return true;
	return false;
}

/* And likewise each caller that relied on it, directly or not. */
static void mark_may_not_return(const struct module *module,
				struct function *function)
{
	function->may_not_return = true;
	for (; function; function = function->next_to_visit)
		for_each_use(use, function->ir) {
			LLVMValueRef call = LLVMGetUser(use);
			struct function *caller;

			if (!bctr_ir_is_call(call) ||
			    returns_once(module, call))
				continue;
			caller = find_function(module, function_of(call));
			if (caller->may_not_return)
				continue;
			caller->may_not_return = true;
			caller->next_to_visit = function->next_to_visit;
			function->next_to_visit = caller;
		}
}

/* Until it is split, a coroutine's graph is not the way that it runs. */
static const char *what_has_no_graph(LLVMValueRef insn)
{
	size_t length;

	if (LLVMIsAFuncletPadInst(insn) || LLVMIsACatchSwitchInst(insn))
		return "has Windows' exception handling";
	if (LLVMIsAIntrinsicInst(insn) &&
	    !strncmp(LLVMGetValueName2(LLVMGetCalledValue(insn), &length),
		     COROUTINE_SUSPEND, strlen(COROUTINE_SUSPEND)))
		return "is a coroutine that the optimiser has yet to split";
	return NULL;
}

static int check_block(LLVMValueRef function, LLVMBasicBlockRef block)
{
	size_t length;
	const char *name = LLVMGetValueName2(function, &length);

	if (!LLVMGetBasicBlockTerminator(block))
		return bctr_fail(EINVAL, "a block of %s has no terminator",
				 name);
	for_each_instruction(insn, block)
		if (what_has_no_graph(insn))
			return bctr_fail(ENOTSUP, "%s %s", name,
					 what_has_no_graph(insn));
	return 0;
}

int bctr_plan_calls(struct module *module)
{
	for (uint32_t i = 0; i < module->n_functions; i++) {
		struct function *function = &module->functions[i];

		for_each_basic_block(block, function->ir) {
			int err = function->is_profiled ?
					  check_block(function->ir, block) :
					  0;

			if (err)
				return err;
			if (!function->may_not_return &&
			    bctr_plan_may_stop_in(module, block))
				mark_may_not_return(module, function);
		}
	}
	return 0;
}

/* Only if all that can reach it is a call from a function with probes. */
bool bctr_plan_is_entered_attached(const struct module *module,
				   const struct function *function)
{
	LLVMLinkage linkage = LLVMGetLinkage(function->ir);

	if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage)
		return false;
	for_each_use(use, function->ir) {
		LLVMValueRef call = LLVMGetUser(use);

		/* The callee is a call's last operand. */
		if (!bctr_ir_is_call(call) ||
		    use != LLVMGetOperandUse(call,
					     LLVMGetNumOperands(call) - 1) ||
		    !find_function(module, function_of(call))->probes)
			return false;
	}
	return true;
}
