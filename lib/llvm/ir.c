// SPDX-License-Identifier: MIT
/* Attributes by name, and numbers for functions and blocks. */
#include "lib/llvm/ir.h"

#include <stdlib.h>
#include <string.h>

#define WHOLE ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

bool bctr_ir_is_call(LLVMValueRef value)
{
	return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value) ||
	       LLVMIsACallBrInst(value);
}

/* 0 if this version of LLVM has no such attribute. */
static unsigned int kind_of(const char *name)
{
	return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool bctr_ir_has_attribute(LLVMValueRef value, const char *name)
{
	unsigned int kind = kind_of(name);

	if (kind && bctr_ir_is_call(value)) {
		if (LLVMGetCallSiteEnumAttribute(value, WHOLE, kind))
			return true;
		value = LLVMGetCalledValue(value);
	}
	return kind && LLVMIsAFunction(value) &&
	       LLVMGetEnumAttributeAtIndex(value, WHOLE, kind);
}

void bctr_ir_add_attribute(LLVMValueRef function, const char *name)
{
	LLVMAddAttributeAtIndex(function, WHOLE,
				LLVMCreateEnumAttribute(context_of(function),
							kind_of(name), 0));
}

void bctr_ir_remove_attribute(LLVMValueRef value, const char *name)
{
	unsigned int kind = kind_of(name);

	if (kind && bctr_ir_is_call(value))
		LLVMRemoveCallSiteEnumAttribute(value, WHOLE, kind);
	else if (kind)
		LLVMRemoveEnumAttributeAtIndex(value, WHOLE, kind);
}

static int by_address(const void *left, const void *right)
{
	uintptr_t a = (uintptr_t)((const struct numbered *)left)->item;
	uintptr_t b = (uintptr_t)((const struct numbered *)right)->item;

	return (a > b) - (a < b);
}

void bctr_ir_sort(struct numbered *index, uint32_t n)
{
	qsort(index, n, sizeof(*index), by_address);
}

uint32_t bctr_ir_number(const struct numbered *index, uint32_t n,
			const void *item)
{
	const struct numbered key = { .item = item };
	const struct numbered *found =
		bsearch(&key, index, n, sizeof(*index), by_address);

	return found ? found->number : NONE;
}
