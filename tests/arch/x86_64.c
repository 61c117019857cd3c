// SPDX-License-Identifier: MIT
#include "arch/x86_64/encode.h"
#include "tests/arch/listing.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const regs[] = {
	"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
	"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
};

static const int32_t edges[] = { 0,    1,    127,	128,	  -1,
				 -128, -129, INT32_MAX, INT32_MIN };

static const char *address(struct x86_mem mem)
{
	static char text[48];
	int length = snprintf(text, sizeof(text), "[%s", regs[mem.base]);

	if (mem.index != X86_NO_INDEX)
		length += snprintf(text + length, sizeof(text) - length,
				   "+%s*1", regs[mem.index]);
	snprintf(text + length, sizeof(text) - length, "%+d]", mem.disp);
	return text;
}

static void list_memory_forms(unsigned int reg, struct x86_mem mem)
{
	x86_load(out, reg, mem);
	intend("mov %s,QWORD PTR %s", regs[reg], address(mem));
	x86_store(out, mem, reg);
	intend("mov QWORD PTR %s,%s", address(mem), regs[reg]);
	x86_lea(out, reg, mem);
	intend("lea %s,%s", regs[reg], address(mem));
	x86_alu_mem(out, X86_ADD, mem, reg);
	intend("add QWORD PTR %s,%s", address(mem), regs[reg]);
	x86_alu_mem_imm(out, reg & 1 ? X86_SUB : X86_ADD, mem,
			edges[reg % ARRAY_SIZE(edges)], mem.wide);
	intend("%s QWORD PTR %s,%d", reg & 1 ? "sub" : "add", address(mem),
	       edges[reg % ARRAY_SIZE(edges)]);
}

static void list_register_forms(unsigned int reg)
{
	x86_push(out, reg);
	intend("push %s", regs[reg]);
	x86_pop(out, reg);
	intend("pop %s", regs[reg]);
	x86_load_tls(out, reg, -64);
	intend("mov %s,QWORD PTR fs:-64", regs[reg]);
	x86_movabs(out, reg, 0x8123456789abcdef);
	intend("movabs %s,0x8123456789abcdef", regs[reg]);
	x86_mov_u32(out, reg, 0x89abcdef);
	intend(reg < 8 ? "mov e%s,0x89abcdef" : "mov r%sd,0x89abcdef",
	       regs[reg] + 1);
	x86_alu_imm8(out, X86_SUB, reg, -128);
	intend("sub %s,-128", regs[reg]);
}

static void list_encoders(void)
{
	list_x86_64_jit_encoders();
	for (unsigned int reg = 0; reg < 16; reg++) {
		list_register_forms(reg);
		for (unsigned int other = 0; other < 16; other++) {
			x86_mov(out, reg, other);
			intend("mov %s,%s", regs[reg], regs[other]);
			for (unsigned int i = 0; i < ARRAY_SIZE(edges); i++) {
				struct x86_mem mem = x86_at(other, edges[i]);

				list_memory_forms(reg, mem);
				mem.index = (reg + i) % 16;
				mem.wide = reg & 2;
				list_memory_forms(reg, mem);
			}
		}
	}
}

#define IN_R15 .base = BCTR_BASE_REG, .base_reg = X86_R15
#define DEAD .flags = BCTR_SITE_FLAGS_DEAD
#define ONE                           \
	{                             \
		{                     \
			1, .value = 1 \
		}                     \
	}
#define DEAD_ATTACHED .flags = (BCTR_SITE_FLAGS_DEAD | BCTR_SITE_ATTACHED)

static const struct form forms[] = {
	{ "Base in r15, flags dead", { IN_R15, DEAD }, ONE },
	{ "The same for slot 16 and up, then adding rsi",
	  { IN_R15, DEAD },
	  { { 16, .value = 1 }, { 2, .from_reg = 1, .reg = X86_RSI } } },
	{ "Base in r15, flags live, rax free",
	  { IN_R15, .free_regs = 1 },
	  ONE },
	{ "Base in a field behind r14, flags dead, rax free",
	  { .base = BCTR_BASE_FIELD,
	    .base_reg = X86_R14,
	    .base_offset = 24,
	    .free_regs = 1,
	    DEAD },
	  ONE },
	{ "TLS, attached, flags dead, rax free",
	  { .free_regs = 1, DEAD_ATTACHED },
	  ONE },
	{ "TLS, attached, flags dead, a save slot",
	  { DEAD_ATTACHED, .save_slots = 1, .save_reg = X86_RSP,
	    .save_offset = 8 },
	  ONE },
	{ "TLS, attached, flags dead", { DEAD_ATTACHED }, ONE },
	{ "TLS, attached, red zone dead",
	  { .flags = BCTR_SITE_ATTACHED | BCTR_SITE_RED_ZONE_DEAD },
	  ONE },
	{ "TLS, attached", { ATTACHED }, ONE },
	{ "TLS, flags dead, rax free", { .free_regs = 1, DEAD }, ONE },
	{ "No facts at all", { 0 }, ONE },
	{ "A constant beyond 32 bits, rax free",
	  { IN_R15, DEAD, .free_regs = 1 },
	  { { 1, .value = INT64_C(1) << 40 } } },
	{ "Room to patch the id and a 32-bit value",
	  { IN_R15, DEAD },
	  { { 1, .flags = BCTR_INCR_PATCH_ID | BCTR_INCR_PATCH_VALUE32,
	      .value = 1 } } },
	{ 0 },
};

const struct listing x86_64_listing = {
	"x86_64", BCTR_ARCH_X86_64, -64, list_encoders, forms, 3, X86_RSI
};
