// SPDX-License-Identifier: MIT
/* A profile of a module, and a count of our own in it, under LLVM's ORC. */
#include <benchctr/benchctr.h>
#include <benchctr/llvm.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>

/* begin recipe */
/* In your code generator: get the base once, and add wherever you like. */
static int build_count(LLVMBuilderRef builder, LLVMValueRef bytes, bctr_id *id)
{
	LLVMValueRef base;
	int err = bctr_llvm_build_base(builder, &base);

	bctr_register("jit", "allocated_bytes", id);
	bctr_llvm_build_add(builder, base, *id, bytes);
	return err;
}

/* For a profile of every block and edge: one call, after your optimiser. */
static int add_profile(LLVMModuleRef module, struct bctr_llvm_profile **profile)
{
	return bctr_llvm_instrument(module, NULL, profile);
}
/* end recipe */

/* void allocate(uint64_t bytes) */
static int build_allocate(LLVMModuleRef module, bctr_id *id)
{
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
	LLVMValueRef function = LLVMAddFunction(
		module, "allocate",
		LLVMFunctionType(LLVMVoidTypeInContext(context), &i64, 1, 0));
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
	int err;

	LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(
						  context, function, "entry"));
	err = build_count(builder, LLVMGetParam(function, 0), id);
	LLVMBuildRetVoid(builder);
	LLVMDisposeBuilder(builder);
	return err;
}

static uint64_t profiled_calls(void)
{
	const struct bctr_counter *entries;
	struct bctr_snapshot *snapshot;
	uint64_t calls;

	if (bctr_snapshot_take(NULL, &snapshot))
		return 0;
	entries = bctr_snapshot_find(bctr_snapshot_scope(snapshot, 0), "llvm",
				     "entries");
	calls = entries ? entries->total : 0;
	bctr_snapshot_free(snapshot);
	return calls;
}

int main(void)
{
	LLVMOrcThreadSafeContextRef context =
		LLVMOrcCreateNewThreadSafeContext();
	LLVMModuleRef module = LLVMModuleCreateWithNameInContext(
		"recipe", LLVMOrcThreadSafeContextGetContext(context));
	struct bctr_llvm_profile *profile;
	void (*allocate)(uint64_t);
	LLVMOrcLLJITRef jit;
	bctr_id bytes;
	int is_right;

	LLVMInitializeNativeTarget();
	LLVMInitializeNativeAsmPrinter();
	if (build_allocate(module, &bytes) || add_profile(module, &profile) ||
	    LLVMOrcCreateLLJIT(&jit, NULL) ||
	    LLVMOrcLLJITAddLLVMIRModule(
		    jit, LLVMOrcLLJITGetMainJITDylib(jit),
		    LLVMOrcCreateNewThreadSafeModule(module, context)) ||
	    LLVMOrcLLJITLookup(jit, (LLVMOrcExecutorAddress *)&allocate,
			       "allocate"))
		return 1;
	for (int i = 0; i < 1000; i++)
		allocate(16);
	is_right = bctr_read(bytes) == 16000 && profiled_calls() == 1000;

	LLVMOrcDisposeLLJIT(jit);
	bctr_llvm_profile_free(profile);
	LLVMOrcDisposeThreadSafeContext(context);
	return !is_right;
}
