// SPDX-License-Identifier: MIT
#include "tests/jit/bytecode.h"

#include "tests/support/support.h"

#include <stdlib.h>

/* clang-format off */
const uint64_t edge_values[EDGE_VALUES] = {
	0, 1, 2, 3, 7, 10, 31, 32, 33, 63, 64, 0x7f, 0x80, 0xff, 0x100,
	0xfff, 0x1000, 0x7fff, 0x8000, 0xffff, 0x10000, 0xfff000, 0x55555555,
	0x7fffffff, 0x80000000, 0x80000001, 0xffffffff, 0x100000000,
	0x100000001, 0x1ffffffff, 0x0123456789abcdef, 0x7fffffffffffffff,
	0x8000000000000000, 0x8000000000000001, 0xfedcba9876543210,
	0xffffffff00000000, 0xffffffff7fffffff, 0xffffffff80000000,
	-0x10000ULL, -0x1001ULL, -0x1000ULL, -0xfffULL, -0x81ULL, -0x80ULL,
	-13ULL, -3ULL, -2ULL, -1ULL,
};
/* clang-format on */

size_t put_insn(struct bytecode *code, struct insn insn)
{
	if (code->count == code->room) {
		struct insn *grown;

		code->room = 2 * code->room + 64;
		grown = reallocarray(code->insns, code->room, sizeof(insn));
		if (!grown)
			abort();
		code->insns = grown;
	}
	code->insns[code->count] = insn;
	return code->count++;
}

size_t put(struct bytecode *code, int opcode, int dst, int src, int offset,
	   int32_t imm)
{
	return put_insn(code, (struct insn){ opcode, dst, src, offset, imm });
}

size_t put_imm(struct bytecode *code, int opcode, int dst, int32_t imm)
{
	return put(code, opcode | K, dst, 0, 0, imm);
}

size_t put_reg(struct bytecode *code, int opcode, int dst, int src)
{
	return put(code, opcode | X, dst, src, 0, 0);
}

size_t put_wide(struct bytecode *code, int dst, uint64_t value)
{
	size_t index = put(code, LD | IMM | DW, dst, 0, 0, (int32_t)value);

	put(code, 0, 0, 0, 0, (int32_t)(value >> 32));
	return index;
}

size_t put_load(struct bytecode *code, int dst, int base, int offset)
{
	return put(code, LDX | MEM | DW, dst, base, offset, 0);
}

size_t put_store(struct bytecode *code, int base, int offset, int src)
{
	return put(code, STX | MEM | DW, base, src, offset, 0);
}

size_t put_call(struct bytecode *code, int kind, int32_t imm)
{
	return put(code, JMP | CALL, 0, kind, 0, imm);
}

size_t put_exit(struct bytecode *code)
{
	return put(code, JMP | EXIT, 0, 0, 0, 0);
}

static void *with_one_more(void *array, size_t n, size_t size)
{
	array = reallocarray(array, n + 1, size);
	if (!array)
		abort();
	return array;
}

static size_t put_link(struct bytecode *code, struct link link)
{
	code->links = with_one_more(code->links, code->n_links, sizeof(link));
	code->links[code->n_links++] = link;
	return link.insn;
}

size_t put_trap(struct bytecode *code)
{
	return put_link(code, (struct link){ put_call(code, CALL_LOCAL, -1),
					     true, 0, 0 });
}

size_t put_table_load(struct bytecode *code, int dst, size_t first, size_t n)
{
	return put_link(code, (struct link){ put_wide(code, dst, 0), false,
					     first, n });
}

size_t put_entry(struct bytecode *code, size_t to)
{
	code->entries =
		with_one_more(code->entries, code->n_entries, sizeof(uint64_t));
	code->entries[code->n_entries] = to * sizeof(struct insn);
	return code->n_entries++;
}

void aim(struct bytecode *code, size_t from, size_t to)
{
	struct insn *insn = &code->insns[from];
	long distance = (long)to - (long)from - 1;

	if (insn->opcode == (JMP | CALL) || insn->opcode == (JMP32 | JA))
		insn->imm = distance;
	else if (distance == (int16_t)distance)
		insn->offset = distance;
	else
		ck_abort_msg("a jump of %ld does not fit", distance);
}

void land(struct bytecode *code, size_t from)
{
	aim(code, from, code->count);
}

void free_bytecode(struct bytecode *code)
{
	free(code->insns);
	free(code->links);
	free(code->entries);
	*code = (struct bytecode){ 0 };
}

int access_bytes(int opcode)
{
	static const int bytes[] = { 4, 2, 1, 8 };

	return bytes[(opcode & SIZE_MASK) >> 3];
}

bool is_load(struct insn insn)
{
	return (insn.opcode & CLASS_MASK) == LDX ||
	       ((insn.opcode & MODE_MASK) == ATOMIC &&
		insn.imm == LOAD_ACQUIRE);
}

/* The low two bits of an index choose the width and the source. */
static int variant(size_t index, int narrow, int wide)
{
	return (index & 1 ? wide : narrow) | (index & 2 ? X : K);
}

struct insn alu_form(size_t index)
{
	static const struct insn binary[] = {
		{ .opcode = ADD },  { .opcode = SUB },
		{ .opcode = MUL },  { .opcode = OR },
		{ .opcode = DIV },  { .opcode = DIV, .offset = SIGNED },
		{ .opcode = MOD },  { .opcode = MOD, .offset = SIGNED },
		{ .opcode = AND },  { .opcode = LSH },
		{ .opcode = RSH },  { .opcode = XOR },
		{ .opcode = ARSH }, { .opcode = MOV },
	};
	static const struct insn others[] = {
		INSN(ALU | NEG, 0, 0, 0, 0),
		INSN(ALU64 | NEG, 0, 0, 0, 0),
		INSN(ALU | MOV | X, 0, 0, 8, 0),
		INSN(ALU | MOV | X, 0, 0, 16, 0),
		INSN(ALU64 | MOV | X, 0, 0, 8, 0),
		INSN(ALU64 | MOV | X, 0, 0, 16, 0),
		INSN(ALU64 | MOV | X, 0, 0, 32, 0),
		INSN(ALU | END | TO_LE, 0, 0, 0, 16),
		INSN(ALU | END | TO_LE, 0, 0, 0, 32),
		INSN(ALU | END | TO_LE, 0, 0, 0, 64),
		INSN(ALU | END | TO_BE, 0, 0, 0, 16),
		INSN(ALU | END | TO_BE, 0, 0, 0, 32),
		INSN(ALU | END | TO_BE, 0, 0, 0, 64),
		INSN(ALU64 | END, 0, 0, 0, 16),
		INSN(ALU64 | END, 0, 0, 0, 32),
		INSN(ALU64 | END, 0, 0, 0, 64),
	};
	struct insn form;

	_Static_assert(4 * ARRAY_SIZE(binary) + ARRAY_SIZE(others) == ALU_FORMS,
		       "ALU_FORMS is wrong");
	if (index >= 4 * ARRAY_SIZE(binary))
		return others[index - 4 * ARRAY_SIZE(binary)];
	form = binary[index / 4];
	form.opcode |= variant(index, ALU, ALU64);
	return form;
}

struct insn branch_form(size_t index)
{
	static const int conditions[BRANCH_FORMS / 4] = {
		JEQ, JGT, JGE, JSET, JNE, JSGT, JSGE, JLT, JLE, JSLT, JSLE,
	};

	return (struct insn){ .opcode = conditions[index / 4] |
					variant(index, JMP32, JMP) };
}

struct insn memory_form(size_t index)
{
	static const uint8_t plain[] = {
		LDX | MEM | B,	 LDX | MEM | H,	  LDX | MEM | W,
		LDX | MEM | DW,	 LDX | MEMSX | B, LDX | MEMSX | H,
		LDX | MEMSX | W, ST | MEM | B,	  ST | MEM | H,
		ST | MEM | W,	 ST | MEM | DW,	  STX | MEM | B,
		STX | MEM | H,	 STX | MEM | W,	  STX | MEM | DW,
	};
	static const int32_t atomics[] = {
		ADD,	     ADD | FETCH, OR,	       OR | FETCH, AND,
		AND | FETCH, XOR,	  XOR | FETCH, XCHG,	   CMPXCHG,
	};

	_Static_assert(ARRAY_SIZE(plain) + 8 + 2 * ARRAY_SIZE(atomics) ==
			       MEMORY_FORMS,
		       "MEMORY_FORMS is wrong");
	if (index < ARRAY_SIZE(plain))
		return (struct insn){ .opcode = plain[index] };
	index -= ARRAY_SIZE(plain);
	if (index < 8)
		return (struct insn){ .opcode = STX | ATOMIC | index / 2 << 3,
				      .imm = index & 1 ? LOAD_ACQUIRE :
							 STORE_RELEASE };
	index -= 8;
	return (struct insn){ .opcode = STX | ATOMIC | (index & 1 ? DW : W),
			      .imm = atomics[index / 2] };
}

static bool is_unary(struct insn form)
{
	int class = form.opcode & CLASS_MASK, code = form.opcode & CODE_MASK;

	return (class == ALU || class == ALU64) && (code == NEG || code == END);
}

int takes_imm(struct insn form)
{
	int class = form.opcode & CLASS_MASK;

	if (class <= STX)
		return class == ST;
	return !is_unary(form) && !(form.opcode & X);
}

int takes_src(struct insn form)
{
	return !is_unary(form) && !takes_imm(form);
}
