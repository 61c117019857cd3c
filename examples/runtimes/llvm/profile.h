/* SPDX-License-Identifier: MIT */
#ifndef PROFILE_H
#define PROFILE_H

#include <llvm-c/Types.h>

void *profile_module(LLVMModuleRef module);
void release_profile(void *profile);

#endif
