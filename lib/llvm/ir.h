/* SPDX-License-Identifier: MIT */
/* What LLVM's C API lacks, or makes long. */
#ifndef LIB_LLVM_IR_H
#define LIB_LLVM_IR_H

#include <benchctr/flow.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

#define NONE BCTR_FLOW_NONE
#define WEIGHTS "branch_weights"

#define for_each_function(function, module)                                  \
	for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
	     (function) = LLVMGetNextFunction(function))
#define for_each_basic_block(block, function)                            \
	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); \
	     block; (block) = LLVMGetNextBasicBlock(block))
#define for_each_instruction(insn, block)                              \
	for (LLVMValueRef insn = LLVMGetFirstInstruction(block); insn; \
	     (insn) = LLVMGetNextInstruction(insn))
#define for_each_use(use, value)                           \
	for (LLVMUseRef use = LLVMGetFirstUse(value); use; \
	     (use) = LLVMGetNextUse(use))

static inline LLVMValueRef function_of(LLVMValueRef insn)
{
	return LLVMGetBasicBlockParent(LLVMGetInstructionParent(insn));
}

static inline LLVMContextRef context_of(LLVMValueRef value)
{
	return LLVMGetTypeContext(LLVMTypeOf(value));
}

static inline LLVMValueRef constant64(LLVMContextRef context, uint64_t n)
{
	return LLVMConstInt(LLVMInt64TypeInContext(context), n, false);
}

/* Of the metadata that holds a branch's weights. */
static inline unsigned int profile_kind(LLVMContextRef context)
{
	return LLVMGetMDKindIDInContext(context, "prof", sizeof("prof") - 1);
}

/* A call, an invoke or a callbr. */
bool bctr_ir_is_call(LLVMValueRef value);

/* Of a function, or of a call and its callee. LLVM need not know the name. */
bool bctr_ir_has_attribute(LLVMValueRef value, const char *name);
void bctr_ir_add_attribute(LLVMValueRef function, const char *name);
void bctr_ir_remove_attribute(LLVMValueRef value, const char *name);

/* Finds the number of a function or block. */
struct numbered {
	const void *item;
	uint32_t number;
};

void bctr_ir_sort(struct numbered *index, uint32_t n);
uint32_t bctr_ir_number(const struct numbered *index, uint32_t n,
			const void *item); /* or NONE */

/* The two halves of bctr_llvm_build_base() and bctr_llvm_build_add(). */
LLVMValueRef bctr_ir_build_base(LLVMBuilderRef builder, int32_t tls_offset,
				bool may_be_unattached);
void bctr_ir_build_add(LLVMBuilderRef builder, LLVMValueRef base,
		       LLVMValueRef id, LLVMValueRef amount);

#endif
