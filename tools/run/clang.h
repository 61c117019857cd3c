/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_RUN_CLANG_H
#define TOOLS_RUN_CLANG_H

#include "tools/run/file.h"

/* Compiles C to a BPF object. clang's own messages go to standard error. */
enum status compile_c(const char *path, struct bytes *object);

#endif
