/* SPDX-License-Identifier: MIT */
/*
 * Counts and profiles in LLVM's IR, for a JIT: the code is valid in this
 * process and its forks. Any thread may run it. Build with
 * `pkg-config --cflags --libs benchctr-llvm`.
 */
#ifndef BENCHCTR_LLVM_H
#define BENCHCTR_LLVM_H

#include <benchctr/probe.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What LLVMBuilderRef, LLVMModuleRef and LLVMValueRef point to. */
struct LLVMOpaqueBuilder;
struct LLVMOpaqueModule;
struct LLVMOpaqueValue;

/*
 * Builds code that gets the thread's base, and attaches the thread if need be.
 * The builder is at the end of a block, and is left at the end of a new one.
 * Once in a function will do, after its allocas.
 */
BCTR_API int bctr_llvm_build_base(struct LLVMOpaqueBuilder *builder,
				  struct LLVMOpaqueValue **base);

/* Builds one add of `amount`, an i64, or of 1 for NULL. Id 0 takes no code. */
BCTR_API void bctr_llvm_build_add(struct LLVMOpaqueBuilder *builder,
				  struct LLVMOpaqueValue *base, bctr_id id,
				  struct LLVMOpaqueValue *amount);

struct bctr_llvm_options {
	size_t size;
	const char *group; /* NULL for "llvm" */
	struct bctr_scope *parent; /* of each function's scope */
	/*
	 * To count in another block than the thread's, such as a fiber's own:
	 * builds the code that gets its base, at the start of a function.
	 */
	struct LLVMOpaqueValue *(*build_base)(struct LLVMOpaqueBuilder *builder,
					      void *arg);
	void *arg;
	/* An earlier profile, as for bctr_graph_weigh(), or NULL. */
	const struct bctr_snapshot *weights;
};

/* The scopes of one module. */
struct bctr_llvm_profile;

/*
 * Puts probes into each function that the module defines, and gives it a scope
 * with its profile. After an error the module is as it was.
 */
BCTR_API int bctr_llvm_instrument(struct LLVMOpaqueModule *module,
				  const struct bctr_llvm_options *options,
				  struct bctr_llvm_profile **profile);

/* How many of the functions with a scope the option `weights` fits so. */
BCTR_API uint32_t bctr_llvm_profile_fits(
	const struct bctr_llvm_profile *profile, enum bctr_fit fit);

/* Releases the scopes, when no thread can run the module's code again. */
BCTR_API void bctr_llvm_profile_free(struct bctr_llvm_profile *profile);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/llvm.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
