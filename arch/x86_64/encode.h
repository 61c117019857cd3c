/* SPDX-License-Identifier: MIT */
/* x86-64 encoders. Operands are 64 bits wide, and the destination is first. */
#ifndef ARCH_X86_64_ENCODE_H
#define ARCH_X86_64_ENCODE_H

#include "arch/code.h"

enum x86_reg {
	X86_RAX,
	X86_RCX,
	X86_RDX,
	X86_RBX,
	X86_RSP,
	X86_RBP,
	X86_RSI,
	X86_RDI,
	X86_R8,
	X86_R9,
	X86_R10,
	X86_R11,
	X86_R12,
	X86_R13,
	X86_R14,
	X86_R15,
};

#define X86_REX 0x40
#define X86_REX_W 0x48
#define X86_PREFIX_FS 0x64

/* In ModRM.rm it calls for a SIB byte; in SIB.index it means none. */
#define X86_NO_INDEX X86_RSP

/* The operation's number, as in the reg field of opcodes 81 and 83. */
enum x86_alu {
	X86_ADD = 0,
	X86_OR = 1,
	X86_ADC = 2,
	X86_SBB = 3,
	X86_AND = 4,
	X86_SUB = 5,
	X86_XOR = 6,
	X86_CMP = 7
};

/* [base + (index << scale) + disp] */
struct x86_mem {
	uint8_t base, index;
	bool wide; /* a 32-bit displacement, even where less would do */
	int32_t disp;
	uint8_t scale;
};

static inline struct x86_mem x86_at(unsigned int base, int32_t disp)
{
	return (struct x86_mem){ base, X86_NO_INDEX, false, disp, 0 };
}

static inline uint8_t x86_modrm(unsigned int mod, unsigned int reg,
				unsigned int rm)
{
	return mod << 6 | (reg & 7) << 3 | (rm & 7);
}

/* What follows the opcode: ModRM, SIB and displacement. */
static inline void x86_put_address(struct code *code, unsigned int reg,
				   struct x86_mem mem)
{
	bool sib = mem.index != X86_NO_INDEX || (mem.base & 7) == X86_RSP;
	/* With mod 0, the numbers of rbp and r13 mean that there is no base. */
	bool has_disp = mem.disp || (mem.base & 7) == X86_RBP;
	unsigned int mod = mem.wide || !fits_signed(mem.disp, 8) ? 2 : has_disp;

	put_byte(code, x86_modrm(mod, reg, sib ? X86_RSP : mem.base));
	if (sib)
		put_byte(code, x86_modrm(mem.scale, mem.index, mem.base));
	put_le(code, mem.disp, mod == 2 ? 4 : mod);
}

static inline void x86_op_mem(struct code *code, uint8_t opcode,
			      unsigned int reg, struct x86_mem mem)
{
	begin_insn(code);
	put_byte(code, X86_REX_W | reg >> 3 << 2 | mem.index >> 3 << 1 |
			       mem.base >> 3);
	put_byte(code, opcode);
	x86_put_address(code, reg, mem);
}

static inline void x86_op_reg(struct code *code, uint8_t opcode,
			      unsigned int reg, unsigned int rm)
{
	begin_insn(code);
	put_byte(code, X86_REX_W | reg >> 3 << 2 | rm >> 3);
	put_byte(code, opcode);
	put_byte(code, x86_modrm(3, reg, rm));
}

/* An opcode that holds its register, with a REX only if one is needed. */
static inline void x86_op_short(struct code *code, uint8_t rex, uint8_t opcode,
				unsigned int reg)
{
	begin_insn(code);
	if ((rex | reg >> 3) != X86_REX)
		put_byte(code, rex | reg >> 3);
	put_byte(code, opcode | (reg & 7));
}

/* mov dst, [mem] */
static inline void x86_load(struct code *code, unsigned int dst,
			    struct x86_mem mem)
{
	x86_op_mem(code, 0x8b, dst, mem);
}

/* mov [mem], src */
static inline void x86_store(struct code *code, struct x86_mem mem,
			     unsigned int src)
{
	x86_op_mem(code, 0x89, src, mem);
}

/* lea dst, [mem] */
static inline void x86_lea(struct code *code, unsigned int dst,
			   struct x86_mem mem)
{
	x86_op_mem(code, 0x8d, dst, mem);
}

/* mov dst, fs:[offset] */
static inline void x86_load_tls(struct code *code, unsigned int dst,
				int32_t offset)
{
	begin_insn(code);
	put_byte(code, X86_PREFIX_FS);
	put_byte(code, X86_REX_W | dst >> 3 << 2);
	put_byte(code, 0x8b);
	put_byte(code, x86_modrm(0, dst, X86_RSP));
	put_byte(code, x86_modrm(0, X86_NO_INDEX, X86_RBP));
	put_le(code, offset, 4);
}

/* mov dst, src */
static inline void x86_mov(struct code *code, unsigned int dst,
			   unsigned int src)
{
	x86_op_reg(code, 0x89, src, dst);
}

/* movabs dst, value */
static inline void x86_movabs(struct code *code, unsigned int dst,
			      uint64_t value)
{
	x86_op_short(code, X86_REX_W, 0xb8, dst);
	put_le(code, value, 8);
}

/* mov dst32, value, which clears the upper half */
static inline void x86_mov_u32(struct code *code, unsigned int dst,
			       uint32_t value)
{
	x86_op_short(code, X86_REX, 0xb8, dst);
	put_le(code, value, 4);
}

/* op [mem], src */
static inline void x86_alu_mem(struct code *code, enum x86_alu op,
			       struct x86_mem mem, unsigned int src)
{
	x86_op_mem(code, op << 3 | 1, src, mem);
}

/* op qword [mem], value; `wide` keeps all 32 bits of a small value */
static inline void x86_alu_mem_imm(struct code *code, enum x86_alu op,
				   struct x86_mem mem, int32_t value, bool wide)
{
	wide |= !fits_signed(value, 8);
	x86_op_mem(code, wide ? 0x81 : 0x83, op, mem);
	put_le(code, value, wide ? 4 : 1);
}

static inline void x86_push(struct code *code, unsigned int reg)
{
	x86_op_short(code, X86_REX, 0x50, reg);
}

static inline void x86_pop(struct code *code, unsigned int reg)
{
	x86_op_short(code, X86_REX, 0x58, reg);
}

/* op dst, value, for a value of 8 bits */
static inline void x86_alu_imm8(struct code *code, enum x86_alu op,
				unsigned int dst, int8_t value)
{
	x86_op_reg(code, 0x83, op, dst);
	put_byte(code, value);
}

#endif
