// SPDX-License-Identifier: MIT
/* The x86-64 encoders that only the JIT uses. */
#include "arch/x86_64/sized.h"
#include "tests/arch/listing.h"

#include <stdio.h>

static const char *const alus[] = {
	[X86_ADD] = "add", [X86_OR] = "or",   [X86_AND] = "and",
	[X86_SUB] = "sub", [X86_XOR] = "xor", [X86_CMP] = "cmp",
	[X86_ADC] = "adc", [X86_SBB] = "sbb",
};
static const char *const shifts[] = {
	[X86_ROL] = "rol",
	[X86_SHL] = "shl",
	[X86_SHR] = "shr",
	[X86_SAR] = "sar",
};
static const char *const unaries[] = {
	[X86_NEG] = "neg", [X86_MUL] = "mul",	[X86_IMUL] = "imul",
	[X86_DIV] = "div", [X86_IDIV] = "idiv",
};

static const char *name(unsigned int size, unsigned int reg)
{
	static const char *const names[4][16] = {
		{ "al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b",
		  "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b" },
		{ "ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w",
		  "r10w", "r11w", "r12w", "r13w", "r14w", "r15w" },
		{ "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d",
		  "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d" },
		{ "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8",
		  "r9", "r10", "r11", "r12", "r13", "r14", "r15" },
	};

	return names[__builtin_ctz(size)][reg];
}

/* A size of 0 gives the bare address. */
static const char *place(unsigned int size, struct x86_mem mem)
{
	static const char *const sizes[] = {
		"", "BYTE PTR", "WORD PTR", [4] = "DWORD PTR", [8] = "QWORD PTR"
	};
	static char text[64];
	char index[16] = "";

	if (mem.index != X86_NO_INDEX)
		snprintf(index, sizeof(index), "+%s*%d", name(8, mem.index),
			 1 << mem.scale);
	snprintf(text, sizeof(text), "%s [%s%s%+d]", sizes[size],
		 name(8, mem.base), index, mem.disp);
	return text;
}

static void list_accesses(unsigned int size, unsigned int reg,
			  struct x86_mem mem)
{
	x86_store_sized(out, size, mem, reg);
	intend("mov %s,%s", place(size, mem), name(size, reg));
	x86_store_imm(out, size, mem, 0x7f);
	intend("mov %s,0x7f", place(size, mem));
	x86_load_sized(out, size, reg, mem, false);
	intend("%s %s,%s", size < 4 ? "movzx" : "mov",
	       name(size == 8 ? 8 : 4, reg), place(size, mem));
	if (size < 8) {
		x86_load_sized(out, size, reg, mem, true);
		intend("%s %s,%s", size < 4 ? "movsx" : "movsxd", name(8, reg),
		       place(size, mem));
	}
	if (size < 4)
		return;
	x86_lea_sized(out, size, reg, mem);
	intend("lea %s,%s", name(size, reg), place(0, mem));
	x86_alu_to_mem(out, size, X86_XOR, mem, reg);
	intend("xor %s,%s", place(size, mem), name(size, reg));
	x86_exchange(out, size, X86_XCHG, mem, reg);
	intend("xchg %s,%s", place(size, mem), name(size, reg));
	x86_exchange(out, size, X86_CMPXCHG, mem, reg);
	intend("cmpxchg %s,%s", place(size, mem), name(size, reg));
	x86_exchange(out, size, X86_XADD, mem, reg);
	intend("xadd %s,%s", place(size, mem), name(size, reg));
	x86_jump_untracked(out, mem);
	intend("notrack jmp %s", place(8, mem));
	x86_transfer_mem(out, size == 4 ? X86_CALL : X86_JMP, mem);
	intend("%s %s", size == 4 ? "call" : "jmp", place(8, mem));
}

static void list_pairs(unsigned int size, unsigned int a, unsigned int b)
{
	const char *x = name(size, a), *y = name(size, b);

	x86_mov_sized(out, size, a, b);
	intend("mov %s,%s", x, y);
	x86_test(out, size, a, b);
	intend("test %s,%s", x, y);
	x86_imul(out, size, a, b);
	intend("imul %s,%s", x, y);
	x86_imul_imm(out, size, a, b, 120 + b);
	intend("imul %s,%s,%u", x, y, 120 + b);
	for (unsigned int from = 1; from < size; from *= 2) {
		x86_extend(out, size, a, b, from, true);
		intend("%s %s,%s", from < 4 ? "movsx" : "movsxd", x,
		       name(from, b));
		x86_extend(out, 4, a, b, from, false);
		intend("%s %s,%s", from < 4 ? "movzx" : "mov", name(4, a),
		       name(from, b));
	}
	for (unsigned int op = 0; op < ARRAY_SIZE(alus); op++) {
		if (!alus[op])
			continue;
		x86_alu(out, size, op, a, b);
		intend("%s %s,%s", alus[op], x, y);
		x86_alu_imm(out, size, op, a, 120 + b);
		intend("%s %s,%u", alus[op], x, 120 + b);
	}
}

static void list_singles(unsigned int size, unsigned int reg)
{
	const char *x = name(size, reg);

	x86_test_imm(out, size, reg, INT32_MAX);
	intend("test %s,%d", x, INT32_MAX);
	x86_set(out, size == 4 ? X86_L : X86_NE, reg);
	intend("%s %s", size == 4 ? "setl" : "setne", name(1, reg));
	x86_bswap(out, size, reg);
	intend("bswap %s", x);
	x86_sign_to_rdx(out, size);
	intend(size == 4 ? "cdq" : "cqo");
	x86_mov_imm(out, reg, size == 4 ? 7 : INT32_MIN);
	intend("mov %s,%d", x, size == 4 ? 7 : INT32_MIN);
	x86_transfer(out, size == 4 ? X86_CALL : X86_JMP, reg);
	intend("%s %s", size == 4 ? "call" : "jmp", name(8, reg));
	for (unsigned int op = 0; op < 8; op++) {
		if (unaries[op]) {
			x86_unary(out, size, op, reg);
			intend("%s %s", unaries[op], x);
		}
		if (shifts[op]) {
			x86_shift(out, size, op, reg, 31);
			intend("%s %s,31", shifts[op], x);
			x86_shift_cl(out, size, op, reg);
			intend("%s %s,cl", shifts[op], x);
		}
	}
}

void list_x86_64_jit_encoders(void)
{
	x86_ret(out);
	intend("ret");
	x86_endbr64(out);
	intend("endbr64");
	x86_saveprevssp(out);
	intend("saveprevssp");
	for (unsigned int a = 0; a < 16; a++) {
		x86_rdssp(out, a);
		intend("rdsspq %s", name(8, a));
		x86_incssp(out, a);
		intend("incsspq %s", name(8, a));
		x86_rstorssp(out, x86_at(a, -8));
		intend("rstorssp %s", place(8, x86_at(a, -8)));
		list_singles(4, a);
		list_singles(8, a);
		for (unsigned int b = 0; b < 16; b++) {
			struct x86_mem mem = x86_at(b, (int)a * 20 - 160);

			mem.index = (a + 3 * b) % 16;
			mem.scale = mem.index == X86_NO_INDEX ? 0 : a % 4;
			list_pairs(4, a, b);
			list_pairs(8, a, b);
			for (unsigned int size = 1; size <= 8; size *= 2)
				list_accesses(size, a, mem);
		}
	}
}
