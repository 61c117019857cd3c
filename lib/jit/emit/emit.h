/* SPDX-License-Identifier: MIT */
/* The third stage: from graphs to a list of items, and on to machine code. */
#ifndef LIB_JIT_EMIT_EMIT_H
#define LIB_JIT_EMIT_EMIT_H

#include "lib/jit/opt/opt.h"

int bctr_jit_make_table(struct unit *unit);
int bctr_jit_lay_out(struct unit *unit, struct function *function);
int bctr_jit_align_loops(struct unit *unit);
int bctr_jit_assemble(struct unit *unit);
int bctr_jit_locate_blocks(struct unit *unit, struct function *function);
int bctr_jit_list_abandon_points(struct unit *unit);

/* Tells perf of the code. `starts` has the offset of each function. */
void bctr_jit_name_code(const struct unit *unit, const uint32_t *starts);

#endif
