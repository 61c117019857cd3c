// SPDX-License-Identifier: MIT
#include "variants.h"

#include <benchctr/benchctr.h>
#include <benchctr/llvm.h>
#include <err.h>
#include <llvm-c/Core.h>

#define ARRAY_NAME "counts"
#define ARRAY_LENGTH (1 << 15)

/* All modules share one, which a probe reaches in one instruction. */
static LLVMValueRef the_array(LLVMBuilderRef builder, void *module)
{
	LLVMValueRef array = LLVMGetNamedGlobal(module, ARRAY_NAME);
	LLVMTypeRef type = LLVMArrayType(
		LLVMInt64TypeInContext(LLVMGetModuleContext(module)),
		ARRAY_LENGTH);

	(void)builder;
	if (array)
		return array;
	array = LLVMAddGlobal(module, type, ARRAY_NAME);
	LLVMSetInitializer(array, LLVMConstNull(type));
	LLVMSetLinkage(array, LLVMWeakODRLinkage);
	LLVMSetVisibility(array, LLVMProtectedVisibility);
	return array;
}

static void *instrument(LLVMModuleRef module,
			const struct bctr_llvm_options *options)
{
	struct bctr_llvm_profile *profile;

	if (bctr_llvm_instrument(module, options, &profile))
		errx(1, "%s", bctr_last_error());
	return profile;
}

static void *in_array(LLVMModuleRef module)
{
	BCTR_SIZED(bctr_llvm_options, options, .group = "array",
		   .build_base = the_array, .arg = module);
	void *profile = instrument(module, &options);

	if (bctr_read_all(NULL, 0) > ARRAY_LENGTH)
		errx(1, "the array is too short");
	return profile;
}

static void *in_benchctr(LLVMModuleRef module)
{
	return instrument(module, NULL);
}

struct variant variants[N_VARIANTS] = {
	[PLAIN] = { .name = "plain", .jit = { .folder = "optimised" } },
	[ARRAY] = { .name = "array",
		    .jit = { .folder = "optimised", .instrument = in_array } },
	[OURS] = { .name = "benchctr",
		   .jit = { .folder = "optimised",
			    .instrument = in_benchctr } },
	[WEIGHTED] = { .name = "benchctr, given weights",
		       .jit = { .folder = "weighted",
				.instrument = in_benchctr } },
	[EARLY] = { .name = "benchctr, before optimising",
		    .jit = { .folder = "unoptimised",
			     .instrument = in_benchctr,
			     .optimise = true } },
	[CLANG_PLAIN] = { .name = "clang", .jit = { .folder = "clang" } },
	[CLANG_ATOMIC] = { .name = "clang, atomic",
			   .jit = { .folder = "clang-atomic" } },
};

void load_variants(int n, const char *text_path)
{
	for (struct variant *one = variants; one < variants + n; one++) {
		jit_load(&one->jit);
		one->jobs[0] = new_job(&one->jit.zlib, text_path);
		one->jobs[1] = new_job(&one->jit.zlib, text_path);
	}
}

uint64_t array_sum(void)
{
	const uint64_t *counts = jit_find(&variants[ARRAY].jit, ARRAY_NAME);
	uint64_t sum = 0;

	for (size_t i = 0; i < ARRAY_LENGTH; i++)
		sum += counts[i];
	return sum;
}

uint64_t our_sum(void)
{
	struct bctr_snapshot *snapshot;
	uint64_t sum;

	if (bctr_snapshot_take(NULL, &snapshot))
		errx(1, "%s", bctr_last_error());
	sum = bctr_snapshot_find(snapshot, "llvm", "probes")->total;
	bctr_snapshot_free(snapshot);
	return sum;
}
