/* SPDX-License-Identifier: MIT */
/* zlib's bitcode in an ORC JIT. An error ends the program. */
#ifndef JIT_H
#define JIT_H

#include "work.h"

#include <llvm-c/LLJIT.h>

#define MAX_MODULES 32

struct jit {
	const char *folder; /* of the bitcode files */
	void *(*instrument)(LLVMModuleRef module); /* or NULL */
	bool optimise; /* after that, as clang has not */

	LLVMOrcLLJITRef orc;
	void *profiles[MAX_MODULES];
	struct zlib zlib;
};

void jit_load(struct jit *jit);
void *jit_find(const struct jit *jit, const char *name);
void jit_free(struct jit *jit);

#endif
