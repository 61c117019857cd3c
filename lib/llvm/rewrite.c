// SPDX-License-Identifier: MIT
/* Gives each function a prologue that gets the base, and then its probes. */
#include "lib/llvm/plan.h"

#include <llvm-c/DebugInfo.h>

/* These promise that a function does not write our slots. */
static void retract_promises(LLVMValueRef value)
{
	static const char *const promises[] = {
		"argmemonly",
		"inaccessiblemem_or_argmemonly",
		"inaccessiblememonly",
		"memory",
		"readnone",
		"readonly",
		"speculatable",
		"writeonly",
	};

	for (size_t i = 0; i < sizeof(promises) / sizeof(*promises); i++)
		bctr_ir_remove_attribute(value, promises[i]);
}

static bool may_call_probes(LLVMValueRef call)
{
	LLVMValueRef callee = LLVMGetCalledValue(call);

	return !LLVMIsAInlineAsm(callee) &&
	       !(LLVMIsAFunction(callee) && LLVMIsDeclaration(callee));
}

/* Also of a function with no probes, which may call one that has them. */
static void allow_writes(LLVMValueRef function)
{
	retract_promises(function);
	for_each_basic_block(block, function)
		for_each_instruction(insn, block)
			if (bctr_ir_is_call(insn) && may_call_probes(insn))
				retract_promises(insn);
}

/* Outside the first block they would not be part of the fixed frame. */
static void move_allocas(LLVMBuilderRef builder, LLVMBasicBlockRef from)
{
	LLVMValueRef next = LLVMGetFirstInstruction(from);

	while (next) {
		LLVMValueRef insn = next;
		size_t length;

		next = LLVMGetNextInstruction(insn);
		if (!LLVMIsAAllocaInst(insn) ||
		    !LLVMIsAConstant(LLVMGetOperand(insn, 0)))
			continue;
		LLVMInstructionRemoveFromParent(insn);
		LLVMInsertIntoBuilderWithName(builder, insn,
					      LLVMGetValueName2(insn, &length));
	}
}

static LLVMValueRef build_prologue(const struct module *module,
				   const struct function *function,
				   LLVMBuilderRef builder)
{
	const struct bctr_llvm_options *options = &module->options;
	LLVMContextRef context = context_of(function->ir);
	LLVMMetadataRef debug_info = LLVMGetSubprogram(function->ir);
	LLVMBasicBlockRef first = function->blocks[0].ir;
	LLVMValueRef base;

	LLVMPositionBuilderAtEnd(builder, LLVMInsertBasicBlockInContext(
						  context, first, "prologue"));
	move_allocas(builder, first);
	/* The verifier asks this of a call that the host may build. */
	if (debug_info)
		LLVMSetCurrentDebugLocation2(
			builder, LLVMDIBuilderCreateDebugLocation(
					 context, 0, 0, debug_info, NULL));
	if (options->build_base)
		base = options->build_base(builder, options->arg);
	else
		base = bctr_ir_build_base(
			builder, module->tls_offset,
			!bctr_plan_is_entered_attached(module, function));
	LLVMBuildBr(builder, first);
	return base;
}

static void rewrite_function(const struct module *module,
			     const struct function *function)
{
	LLVMBuilderRef builder =
		LLVMCreateBuilderInContext(context_of(function->ir));
	LLVMValueRef base = build_prologue(module, function, builder);

	for (uint32_t i = 0; i < function->n_blocks; i++)
		bctr_rewrite_block(function, i, builder, base);
	LLVMDisposeBuilder(builder);
}

void bctr_rewrite_module(const struct module *module)
{
	for (uint32_t i = 0; i < module->n_functions; i++) {
		const struct function *function = &module->functions[i];

		allow_writes(function->ir);
		if (function->probes)
			rewrite_function(module, function);
	}
}
