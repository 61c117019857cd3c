/* SPDX-License-Identifier: MIT */
#ifndef LIB_JIT_EMIT_PERF_MAP_H
#define LIB_JIT_EMIT_PERF_MAP_H

#include "lib/jit/unit.h"

/* `starts` holds each function's offset in the program's finished code. */
void bctr_jit_name_code(const struct unit *unit, const uint32_t *starts);

#endif
