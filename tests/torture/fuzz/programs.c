// SPDX-License-Identifier: MIT
/*
 * Arrays of instructions. Few random ones are valid, so unless the first byte
 * is 0 each is mended, and the compiler's passes get to see them. Mending
 * keeps most of a valid instruction, which makes any object a fair seed.
 */
#include "lib/jit/load/insn.h"
#include "tests/torture/fuzz/fuzz.h"

#include <benchctr/jit.h>

/* In the byte order of the only host that the fuzzer is built for. */
struct raw {
	uint8_t opcode;
	uint8_t dst : 4, src : 4;
	int16_t offset;
	int32_t imm;
};

#define FROM_SRC 0x08
#define CODE(raw) ((raw)->opcode >> 4)
#define CLASS(raw) ((raw)->opcode & 0x07)

static void clear_unused_operand(struct raw *raw)
{
	if (raw->opcode & FROM_SRC)
		raw->imm = 0;
	else
		raw->src = 0;
}

static void mend_alu(struct raw *raw)
{
	bool wide = CLASS(raw) == CLASS_ALU64;
	int offset = raw->offset;

	if (CODE(raw) > ALU_END)
		raw->opcode ^= 0x40;
	raw->dst %= 10;
	raw->offset = 0;
	if (CODE(raw) == ALU_NEG || CODE(raw) == ALU_END) {
		raw->opcode &= CODE(raw) == ALU_END && !wide ? ~0 : ~FROM_SRC;
		raw->imm = CODE(raw) == ALU_NEG ? 0 :
						  16 << (raw->imm >> 5 & 3) % 3;
		raw->src = 0;
		return;
	}
	clear_unused_operand(raw);
	if (CODE(raw) == ALU_DIV || CODE(raw) == ALU_MOD)
		raw->offset = offset & 1;
	if (CODE(raw) == ALU_MOV && raw->opcode & FROM_SRC &&
	    (offset == 8 || offset == 16 || (offset == 32 && wide)))
		raw->offset = offset;
}

static void mend_access(struct raw *raw)
{
	int size = raw->opcode & 0x18, mode = raw->opcode >> 5;
	bool loads = CLASS(raw) == CLASS_LDX;

	if (loads)
		raw->dst %= 10;
	if ((loads ? raw->src : raw->dst) == 10 && raw->offset > -8)
		raw->offset = -8 - (raw->offset & 0xff);
	if (mode == MODE_ATOMIC && CLASS(raw) == CLASS_STX &&
	    raw->imm & ATOMIC_LOAD_ACQUIRE) {
		raw->imm &= ATOMIC_STORE_RELEASE;
		return;
	}
	if (mode == MODE_ATOMIC && CLASS(raw) == CLASS_STX &&
	    size % 0x18 == 0) {
		raw->imm &= 0xf1;
		return;
	}
	if (mode != MODE_MEMSX || !loads || size == 0x18)
		raw->opcode = MODE_MEM << 5 | size | CLASS(raw);
	if (CLASS(raw) == CLASS_ST)
		raw->src = 0;
	else
		raw->imm = 0;
}

/* Instructions `first` to `last` of the n in the program. */
struct function {
	size_t first, last, n;
	size_t spacing; /* from each function's start to the next */
};

static void mend_jump(struct raw *all, size_t at, struct function function)
{
	struct raw *raw = &all[at];
	long length = function.last + 1 - function.first;
	long from = at + 1 - function.first;
	long to = ((from + raw->offset) % length + length) % length;
	size_t callee = (uint32_t)raw->imm * function.spacing % function.n;

	to -= all[function.first + to].opcode == 0;
	if (CODE(raw) > JMP_JSLE)
		raw->opcode ^= 0x40;
	if (CODE(raw) == JMP_EXIT)
		*raw = (struct raw){ .opcode = OPCODE_EXIT };
	else if (raw->opcode == OPCODE_CALLX)
		*raw = (struct raw){ .opcode = OPCODE_CALLX, .dst = raw->dst };
	else if (raw->opcode == OPCODE_CALL && !raw->src)
		*raw = (struct raw){ .opcode = OPCODE_CALL,
				     .imm = raw->imm & 2 };
	else if (CODE(raw) == JMP_CALL)
		*raw = (struct raw){ OPCODE_CALL, 0, CALL_LOCAL, 0,
				     callee - callee % function.spacing - at -
					     1 };
	else if (raw->opcode == OPCODE_JA32)
		*raw = (struct raw){ .opcode = OPCODE_JA32, .imm = to - from };
	else if (CODE(raw) == JMP_JA)
		*raw = (struct raw){ .opcode = OPCODE_JA, .offset = to - from };
	else {
		raw->offset = to - from;
		clear_unused_operand(raw);
	}
}

static void mend_function(struct raw *all, struct function function)
{
	for (size_t at = function.first; at < function.last; at++) {
		struct raw *raw = &all[at];

		raw->dst %= 11;
		raw->src %= 11;
		if (raw->opcode == OPCODE_WIDE_LOAD && at + 1 < function.last) {
			*raw = (struct raw){ raw->opcode, raw->dst % 10, 0, 0,
					     raw->imm };
			raw[1] = (struct raw){ .imm = raw[1].imm };
			at++;
			continue;
		}
		if (CLASS(raw) == CLASS_LD)
			raw->opcode |= CLASS_ALU64;
		if (CLASS(raw) == CLASS_ALU || CLASS(raw) == CLASS_ALU64)
			mend_alu(raw);
		else if (CLASS(raw) <= CLASS_STX)
			mend_access(raw);
	}
	all[function.last] = (struct raw){ .opcode = OPCODE_EXIT };
	/* Last, as a jump must miss the second halves of wide loads. */
	for (size_t at = function.first; at < function.last; at++)
		if (CLASS(&all[at]) == CLASS_JMP ||
		    CLASS(&all[at]) == CLASS_JMP32)
			mend_jump(all, at, function);
}

void fuzz_programs(struct input *input)
{
	size_t spacing = 2 * (take(input, 8) & 0xff);
	size_t n = input->size / sizeof(struct raw);
	struct raw *all;

	if (!spacing) {
		check_loads(bctr_jit_load, input->data, input->size, input);
		return;
	}
	all = memcpy(malloc(n * sizeof(*all)), input->data, n * sizeof(*all));
	for (size_t first = 0; first < n; first += spacing) {
		size_t end = first + spacing < n ? first + spacing : n;

		mend_function(all,
			      (struct function){ first, end - 1, n, spacing });
	}
	check_loads(bctr_jit_load, all, n * sizeof(*all), input);
	free(all);
}
