// SPDX-License-Identifier: MIT
/* A count as IR. docs/stubs.md says why it takes this form. */
#include "lib/base/error.h"
#include "lib/llvm/ir.h"

#include <benchctr/counter.h>
#include <benchctr/llvm.h>
#include <benchctr/stub.h>
#include <string.h>

#define ATTACH_NAME "benchctr.attach"
#define THREAD_POINTER "llvm.thread.pointer"
#define CALLS_PER_ATTACH (1 << 20)

static LLVMValueRef load_base(LLVMBuilderRef builder, LLVMModuleRef module,
			      int32_t tls_offset)
{
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMTypeRef type = LLVMPointerType(LLVMInt64TypeInContext(context), 0);
	LLVMValueRef offset = constant64(context, tls_offset);
	LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
		module,
		LLVMLookupIntrinsicID(THREAD_POINTER, strlen(THREAD_POINTER)),
		NULL, 0);
	LLVMValueRef at = LLVMBuildCall2(builder,
					 LLVMGlobalGetValueType(intrinsic),
					 intrinsic, NULL, 0, "");

	at = LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), at, &offset,
			   1, "");
	at = LLVMBuildPointerCast(builder, at, LLVMPointerType(type, 0), "");
	return LLVMBuildLoad2(builder, type, at, "base");
}

/*
 * Calls bctr_base() by its address, so the JIT has no symbol to find. It saves
 * the registers itself, or each caller would save its arguments on every call.
 */
static LLVMValueRef attach_function(LLVMModuleRef module)
{
	static const char *const attributes[] = { "cold", "noinline",
						  "noprofile", "nounwind",
						  "willreturn" };
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context),
					    NULL, 0, false);
	LLVMValueRef function = LLVMGetNamedFunction(module, ATTACH_NAME);
	LLVMBuilderRef builder;

	if (function)
		return function;
	function = LLVMAddFunction(module, ATTACH_NAME, type);
	LLVMSetLinkage(function, LLVMInternalLinkage);
	LLVMSetFunctionCallConv(function, LLVMPreserveMostCallConv);
	for (size_t i = 0; i < sizeof(attributes) / sizeof(*attributes); i++)
		bctr_ir_add_attribute(function, attributes[i]);

	builder = LLVMCreateBuilderInContext(context);
	LLVMPositionBuilderAtEnd(
		builder, LLVMAppendBasicBlockInContext(context, function, ""));
	LLVMBuildCall2(
		builder, type,
		LLVMConstIntToPtr(constant64(context, (uintptr_t)bctr_base),
				  LLVMPointerType(type, 0)),
		NULL, 0, "");
	LLVMBuildRetVoid(builder);
	LLVMDisposeBuilder(builder);
	return function;
}

static void seldom_true(LLVMValueRef branch)
{
	LLVMContextRef context = context_of(branch);
	LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
	LLVMMetadataRef parts[] = {
		LLVMMDStringInContext2(context, WEIGHTS, strlen(WEIGHTS)),
		LLVMValueAsMetadata(LLVMConstInt(i32, 1, false)),
		LLVMValueAsMetadata(LLVMConstInt(i32, CALLS_PER_ATTACH, false)),
	};

	LLVMSetMetadata(
		branch, profile_kind(context),
		LLVMMetadataAsValue(context,
				    LLVMMDNodeInContext2(context, parts, 3)));
}

LLVMValueRef bctr_ir_build_base(LLVMBuilderRef builder, int32_t tls_offset,
				bool may_be_unattached)
{
	LLVMBasicBlockRef from[2] = { LLVMGetInsertBlock(builder) }, rest;
	LLVMValueRef function = LLVMGetBasicBlockParent(from[0]);
	LLVMModuleRef module = LLVMGetGlobalParent(function);
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMValueRef bases[2] = { load_base(builder, module, tls_offset) };
	LLVMValueRef bit, attach, base;

	if (!may_be_unattached)
		return bases[0];
	from[1] = LLVMAppendBasicBlockInContext(context, function, "attach");
	rest = LLVMAppendBasicBlockInContext(context, function, "attached");
	LLVMMoveBasicBlockAfter(rest, from[0]);
	bit = LLVMBuildPtrToInt(builder, bases[0],
				LLVMInt64TypeInContext(context), "");
	bit = LLVMBuildAnd(builder, bit, constant64(context, BCTR_FALLBACK_BIT),
			   "");
	seldom_true(LLVMBuildCondBr(
		builder, LLVMBuildIsNotNull(builder, bit, ""), from[1], rest));

	LLVMPositionBuilderAtEnd(builder, from[1]);
	attach = attach_function(module);
	LLVMSetInstructionCallConv(
		LLVMBuildCall2(builder, LLVMGlobalGetValueType(attach), attach,
			       NULL, 0, ""),
		LLVMGetFunctionCallConv(attach));
	bases[1] = load_base(builder, module, tls_offset);
	LLVMBuildBr(builder, rest);

	LLVMPositionBuilderAtEnd(builder, rest);
	base = LLVMBuildPhi(builder, LLVMTypeOf(bases[0]), "base");
	LLVMAddIncoming(base, bases, from, 2);
	return base;
}

static LLVMValueRef relaxed(LLVMValueRef access)
{
	LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
	LLVMSetAlignment(access, sizeof(uint64_t));
	return access;
}

void bctr_ir_build_add(LLVMBuilderRef builder, LLVMValueRef base,
		       LLVMValueRef id, LLVMValueRef amount)
{
	LLVMContextRef context = context_of(base);
	LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
	LLVMValueRef slot, count;

	slot = LLVMBuildPointerCast(builder, base, LLVMPointerType(i64, 0), "");
	slot = LLVMBuildGEP2(builder, i64, slot, &id, 1, "");
	count = relaxed(LLVMBuildLoad2(builder, i64, slot, ""));
	count = LLVMBuildAdd(builder, count, amount ?: constant64(context, 1),
			     "");
	relaxed(LLVMBuildStore(builder, count, slot));
}

int bctr_llvm_build_base(LLVMBuilderRef builder, LLVMValueRef *base)
{
	LLVMBasicBlockRef block = builder ? LLVMGetInsertBlock(builder) : NULL;
	int32_t tls_offset;
	int err;

	if (!base)
		return bctr_fail_null("the place for the base");
	*base = NULL;
	if (!block || !LLVMGetBasicBlockParent(block) ||
	    LLVMGetBasicBlockTerminator(block))
		return bctr_fail(
			EINVAL,
			"the builder is not in an unfinished block of a function");
	err = bctr_tls_offset(&tls_offset);
	if (!err)
		*base = bctr_ir_build_base(builder, tls_offset, true);
	return err;
}

void bctr_llvm_build_add(LLVMBuilderRef builder, LLVMValueRef base, bctr_id id,
			 LLVMValueRef amount)
{
	if (base && id)
		bctr_ir_build_add(builder, base,
				  constant64(context_of(base), id), amount);
}
