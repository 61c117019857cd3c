/* SPDX-License-Identifier: MIT */
/*
 * The first stage: from bytes to functions, each a graph of checked ops. The
 * later stages may call what is here.
 */
#ifndef LIB_JIT_LOAD_LOAD_H
#define LIB_JIT_LOAD_LOAD_H

#include "lib/jit/unit.h"

/* The most entries of all jump tables, and the most cases of all jumps. */
#define MAX_CASES 1000000

/* Reading */

int bctr_jit_new_program(struct unit *unit,
			 const struct bctr_jit_options *given);
int bctr_jit_set_helpers(struct unit *unit);
const struct helper *bctr_jit_helper_named(const struct unit *unit,
					   const char *name);
/* The built-in memmove, memset and memcmp. */
uint64_t bctr_jit_compare(uint64_t a, uint64_t b, uint64_t length, uint64_t r4,
			  uint64_t r5);
uint64_t bctr_jit_move(uint64_t to, uint64_t from, uint64_t length, uint64_t r4,
		       uint64_t r5);
uint64_t bctr_jit_fill(uint64_t to, uint64_t byte, uint64_t length, uint64_t r4,
		       uint64_t r5);
int bctr_jit_reserve_insns(struct unit *unit, size_t n);
void bctr_jit_decode(struct insn *insns, const uint8_t *bytes, size_t n);
/* Before they are linked, as that puts addresses in them. */
void bctr_jit_hash_insns(struct unit *unit);
int bctr_jit_read_array(struct unit *unit, const void *bytes, size_t length);
int bctr_jit_read_elf(struct unit *unit, const void *bytes, size_t length);

/* The passes */

int bctr_jit_check_insns(struct unit *unit);
int bctr_jit_find_functions(struct unit *unit);
int bctr_jit_translate(struct unit *unit);
int bctr_jit_size_frame(struct unit *unit, struct function *function);
int bctr_jit_find_blocks(struct unit *unit, struct function *function);
int bctr_jit_refuse_undefined(struct unit *unit, struct function *function);
int bctr_jit_find_pairs(struct unit *unit);

/* `block_at` has the block of each of the function's instructions. */
int bctr_jit_find_cases(struct unit *unit, struct function *function,
			const uint32_t *block_at);
/* Puts its labels in order of key, and drops those that are there twice. */
void bctr_jit_sort_labels(struct jump_table *table);
/* The number of the function that holds an instruction. */
uint32_t bctr_jit_function_at(const struct unit *unit, uint32_t insn);
/* Whether the run can be abandoned at one of its ops. */
bool bctr_jit_can_abandon_in(const struct unit *unit,
			     const struct block *block);
/* The function's blocks, with their exits as edges, in order. */
int bctr_jit_make_graph(const struct function *function,
			struct bctr_graph **graph);

/* Starts the last error with an instruction's number and function. */
void bctr_jit_locate_error(const struct unit *unit, uint32_t insn);

#define fail_at(unit, insn, error, ...) \
	(bctr_explain(__VA_ARGS__), bctr_jit_locate_error(unit, insn), -(error))
#define malformed(unit, insn, ...) fail_at(unit, insn, ENOEXEC, __VA_ARGS__)

#endif
