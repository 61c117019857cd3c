/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_CLANG_H
#define TOOLS_CLANG_H

#include "file.h"

/* Compiles C to a BPF object. clang's own messages go to standard error. */
enum status compile_c(const char *path, struct bytes *object);

#endif
