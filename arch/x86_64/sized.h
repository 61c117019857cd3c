/* SPDX-License-Identifier: MIT */
/*
 * The x86-64 encoders that plain counts do not need. A `size` is that of the
 * operands in bytes, and the destination is first.
 */
#ifndef ARCH_X86_64_SIZED_H
#define ARCH_X86_64_SIZED_H

#include "arch/x86_64/encode.h"

#define X86_PREFIX_16 0x66
#define X86_PREFIX_LOCK 0xf0
#define X86_INT3 0xcc
#define X86_MAX_NOP 9

/* These three go in the reg field of their opcodes. */
enum x86_shift {
	X86_ROL = 0,
	X86_SHL = 4,
	X86_SHR = 5,
	X86_SAR = 7
};

enum x86_unary {
	X86_NEG = 3,
	X86_MUL = 4,
	X86_IMUL = 5,
	X86_DIV = 6,
	X86_IDIV = 7
};

enum x86_transfer {
	X86_CALL = 2,
	X86_JMP = 4
};

enum x86_cond {
	X86_B = 0x2,
	X86_AE,
	X86_E,
	X86_NE,
	X86_BE,
	X86_A,
	X86_L = 0xc,
	X86_GE,
	X86_LE,
	X86_G,
	X86_ALWAYS
};

/* Opcodes of the form `op r/m, reg`, for sizes 4 and 8. */
enum x86_exchange {
	X86_XCHG = 0x87,
	X86_CMPXCHG = 0x0fb1,
	X86_XADD = 0x0fc1
};

/*
 * `rex` holds the bits that extend registers, and X86_REX itself if a byte
 * register needs the prefix: without one, 4 to 7 mean ah to bh.
 */
static inline void x86_put_opcode(struct code *code, unsigned int size,
				  uint8_t rex, unsigned int opcode)
{
	begin_insn(code);
	if (size == 2)
		put_byte(code, X86_PREFIX_16);
	if (size == 8 || rex)
		put_byte(code, (size == 8 ? X86_REX_W : X86_REX) | rex);
	if (opcode >> 8)
		put_byte(code, opcode >> 8);
	put_byte(code, opcode);
}

static inline uint8_t x86_rex_for_byte(unsigned int size, unsigned int reg)
{
	return size == 1 && reg >= X86_RSP ? X86_REX : 0;
}

static inline uint8_t x86_rex_for_mem(unsigned int reg, struct x86_mem mem)
{
	return reg >> 3 << 2 | mem.index >> 3 << 1 | mem.base >> 3;
}

static inline void x86_sized_reg(struct code *code, unsigned int size,
				 unsigned int opcode, unsigned int reg,
				 unsigned int rm)
{
	x86_put_opcode(code, size, reg >> 3 << 2 | rm >> 3, opcode);
	put_byte(code, x86_modrm(3, reg, rm));
}

static inline void x86_sized_mem(struct code *code, unsigned int size,
				 unsigned int opcode, unsigned int reg,
				 struct x86_mem mem)
{
	x86_put_opcode(code, size,
		       x86_rex_for_mem(reg, mem) | x86_rex_for_byte(size, reg),
		       opcode);
	x86_put_address(code, reg, mem);
}

/* mov dst, src */
static inline void x86_mov_sized(struct code *code, unsigned int size,
				 unsigned int dst, unsigned int src)
{
	x86_sized_reg(code, size, 0x89, src, dst);
}

/* mov dst, value, in the shortest form that keeps the flags */
static inline void x86_mov_imm(struct code *code, unsigned int dst,
			       int64_t value)
{
	if (fits_unsigned(value, 32)) {
		x86_mov_u32(code, dst, value);
	} else if (fits_signed(value, 32)) {
		x86_op_reg(code, 0xc7, 0, dst);
		put_le(code, value, 4);
	} else {
		x86_movabs(code, dst, value);
	}
}

/* movzx, movsx or movsxd, or for what needs none of them, mov */
static inline unsigned int x86_extend_opcode(unsigned int from, bool is_signed)
{
	if (from < 4)
		return (is_signed ? 0x0fbe : 0x0fb6) + (from == 2);
	return is_signed ? 0x63 : 0x8b;
}

/* Extends the low `from` bytes of src to `size` bytes. */
static inline void x86_extend(struct code *code, unsigned int size,
			      unsigned int dst, unsigned int src,
			      unsigned int from, bool is_signed)
{
	x86_put_opcode(code, size,
		       dst >> 3 << 2 | src >> 3 | x86_rex_for_byte(from, src),
		       x86_extend_opcode(from, is_signed));
	put_byte(code, x86_modrm(3, dst, src));
}

/* Loads `size` bytes, and extends them to all of dst. */
static inline void x86_load_sized(struct code *code, unsigned int size,
				  unsigned int dst, struct x86_mem mem,
				  bool is_signed)
{
	x86_sized_mem(code, is_signed || size == 8 ? 8 : 4,
		      x86_extend_opcode(size, is_signed), dst, mem);
}

/* mov [mem], src */
static inline void x86_store_sized(struct code *code, unsigned int size,
				   struct x86_mem mem, unsigned int src)
{
	x86_sized_mem(code, size, size == 1 ? 0x88 : 0x89, src, mem);
}

/* mov [mem], value */
static inline void x86_store_imm(struct code *code, unsigned int size,
				 struct x86_mem mem, int32_t value)
{
	x86_sized_mem(code, size, size == 1 ? 0xc6 : 0xc7, 0, mem);
	put_le(code, value, size < 4 ? size : 4);
}

/* lea dst, [mem] */
static inline void x86_lea_sized(struct code *code, unsigned int size,
				 unsigned int dst, struct x86_mem mem)
{
	x86_sized_mem(code, size, 0x8d, dst, mem);
}

/* op dst, src */
static inline void x86_alu(struct code *code, unsigned int size,
			   enum x86_alu op, unsigned int dst, unsigned int src)
{
	x86_sized_reg(code, size, op << 3 | 1, src, dst);
}

/* op dst, value */
static inline void x86_alu_imm(struct code *code, unsigned int size,
			       enum x86_alu op, unsigned int dst, int32_t value)
{
	bool is_short = fits_signed(value, 8);

	x86_sized_reg(code, size, is_short ? 0x83 : 0x81, op, dst);
	put_le(code, value, is_short ? 1 : 4);
}

/* op [mem], src */
static inline void x86_alu_to_mem(struct code *code, unsigned int size,
				  enum x86_alu op, struct x86_mem mem,
				  unsigned int src)
{
	x86_sized_mem(code, size, op << 3 | 1, src, mem);
}

/* xchg, cmpxchg or xadd [mem], reg */
static inline void x86_exchange(struct code *code, unsigned int size,
				enum x86_exchange op, struct x86_mem mem,
				unsigned int reg)
{
	x86_sized_mem(code, size, op, reg, mem);
}

/* cmovCOND dst, src */
static inline void x86_cmov(struct code *code, enum x86_cond cond,
			    unsigned int dst, unsigned int src)
{
	x86_sized_reg(code, 8, 0x0f40 | cond, dst, src);
}

/* setCOND dst, which writes the lowest byte alone */
static inline void x86_set(struct code *code, enum x86_cond cond,
			   unsigned int dst)
{
	x86_put_opcode(code, 1, dst >> 3 | x86_rex_for_byte(1, dst),
		       0x0f90 | cond);
	put_byte(code, x86_modrm(3, 0, dst));
}

/* bsr dst, src: for 0 it sets ZF, and dst is undefined */
static inline void x86_bsr(struct code *code, unsigned int dst,
			   unsigned int src)
{
	x86_sized_reg(code, 8, 0x0fbd, dst, src);
}

/* lock cmpxchg [mem], src */
static inline void x86_locked_cmpxchg(struct code *code, struct x86_mem mem,
				      unsigned int src)
{
	begin_insn(code);
	put_byte(code, X86_PREFIX_LOCK);
	put_byte(code, X86_REX_W | x86_rex_for_mem(src, mem));
	put_byte(code, X86_CMPXCHG >> 8);
	put_byte(code, X86_CMPXCHG & 0xff);
	x86_put_address(code, src, mem);
}

/* xchg a, b */
static inline void x86_swap(struct code *code, unsigned int a, unsigned int b)
{
	if (a != b)
		x86_sized_reg(code, 8, X86_XCHG, b, a);
}

/* xchg reg, rax */
static inline void x86_swap_with_rax(struct code *code, unsigned int reg)
{
	if (reg != X86_RAX)
		x86_op_short(code, X86_REX_W, 0x90, reg);
}

/* seto al; lahf */
static inline void x86_flags_to_ax(struct code *code)
{
	x86_sized_reg(code, 4, 0x0f90, 0, X86_RAX);
	x86_put_opcode(code, 4, 0, 0x9f);
}

/* add al, 0x7f, which overflows if al is 1; sahf */
static inline void x86_flags_from_ax(struct code *code)
{
	x86_put_opcode(code, 4, 0, 0x04);
	put_byte(code, 0x7f);
	x86_put_opcode(code, 4, 0, 0x9e);
}

/* test a, b */
static inline void x86_test(struct code *code, unsigned int size,
			    unsigned int a, unsigned int b)
{
	x86_sized_reg(code, size, 0x85, b, a);
}

/* test reg, value */
static inline void x86_test_imm(struct code *code, unsigned int size,
				unsigned int reg, int32_t value)
{
	x86_sized_reg(code, size, 0xf7, 0, reg);
	put_le(code, value, 4);
}

/* imul dst, src */
static inline void x86_imul(struct code *code, unsigned int size,
			    unsigned int dst, unsigned int src)
{
	x86_sized_reg(code, size, 0x0faf, dst, src);
}

/* imul dst, src, value */
static inline void x86_imul_imm(struct code *code, unsigned int size,
				unsigned int dst, unsigned int src,
				int32_t value)
{
	bool is_short = fits_signed(value, 8);

	x86_sized_reg(code, size, is_short ? 0x6b : 0x69, dst, src);
	put_le(code, value, is_short ? 1 : 4);
}

/* op reg */
static inline void x86_unary(struct code *code, unsigned int size,
			     enum x86_unary op, unsigned int reg)
{
	x86_sized_reg(code, size, 0xf7, op, reg);
}

/* op reg, count */
static inline void x86_shift(struct code *code, unsigned int size,
			     enum x86_shift op, unsigned int reg, uint8_t count)
{
	x86_sized_reg(code, size, 0xc1, op, reg);
	put_byte(code, count);
}

/* op reg, cl */
static inline void x86_shift_cl(struct code *code, unsigned int size,
				enum x86_shift op, unsigned int reg)
{
	x86_sized_reg(code, size, 0xd3, op, reg);
}

/* cdq or cqo */
static inline void x86_sign_to_rdx(struct code *code, unsigned int size)
{
	x86_put_opcode(code, size, 0, 0x99);
}

static inline void x86_bswap(struct code *code, unsigned int size,
			     unsigned int reg)
{
	x86_put_opcode(code, size, reg >> 3, 0x0fc8 | (reg & 7));
}

/* call reg, or jmp reg */
static inline void x86_transfer(struct code *code, enum x86_transfer op,
				unsigned int reg)
{
	x86_sized_reg(code, 4, 0xff, op, reg);
}

/* call [mem], or jmp [mem] */
static inline void x86_transfer_mem(struct code *code, enum x86_transfer op,
				    struct x86_mem mem)
{
	x86_sized_mem(code, 4, 0xff, op, mem);
}

/* notrack jmp [mem]: its target needs no endbr64 */
static inline void x86_jump_untracked(struct code *code, struct x86_mem mem)
{
	put_byte(code, 0x3e);
	x86_transfer_mem(code, X86_JMP, mem);
}

/* jcc or jmp, to the offset `to` in `code`. Returns whether it reaches. */
static inline bool x86_jump(struct code *code, enum x86_cond cond,
			    bool is_short, int64_t to)
{
	int bytes = is_short ? 1 : 4;

	if (cond == X86_ALWAYS)
		x86_put_opcode(code, 4, 0, is_short ? 0xeb : 0xe9);
	else
		x86_put_opcode(code, 4, 0, (is_short ? 0x70 : 0x0f80) | cond);
	to -= (int64_t)code->length + bytes;
	put_le(code, to, bytes);
	return fits_signed(to, 8 * bytes);
}

/* A short jump forward, to where x86_land() is given what this returns. */
static inline size_t x86_skip(struct code *code, enum x86_cond cond)
{
	x86_jump(code, cond, true, 0);
	return code->length;
}

static inline void x86_land(struct code *code, size_t skip)
{
	if (code->bytes)
		code->bytes[skip - 1] = code->length - skip;
}

/* call, to the offset `to` in `code` */
static inline void x86_call(struct code *code, int64_t to)
{
	x86_put_opcode(code, 4, 0, 0xe8);
	put_le(code, to - (int64_t)code->length - 4, 4);
}

static inline void x86_ret(struct code *code)
{
	x86_put_opcode(code, 4, 0, 0xc3);
}

/* The prefix f3, `rex` unless it is 0, and 0f `opcode`. */
static inline void x86_put_f3(struct code *code, uint8_t rex, uint8_t opcode)
{
	begin_insn(code);
	put_byte(code, 0xf3);
	if (rex)
		put_byte(code, rex);
	put_byte(code, 0x0f);
	put_byte(code, opcode);
}

static inline void x86_endbr64(struct code *code)
{
	x86_put_f3(code, 0, 0x1e);
	put_byte(code, 0xfa);
}

static inline void x86_rdssp(struct code *code, unsigned int dst)
{
	x86_put_f3(code, X86_REX_W | dst >> 3, 0x1e);
	put_byte(code, x86_modrm(3, 1, dst));
}

static inline void x86_incssp(struct code *code, unsigned int count)
{
	x86_put_f3(code, X86_REX_W | count >> 3, 0xae);
	put_byte(code, x86_modrm(3, 5, count));
}

static inline void x86_rstorssp(struct code *code, struct x86_mem token)
{
	uint8_t rex = x86_rex_for_mem(0, token);

	x86_put_f3(code, rex ? X86_REX | rex : 0, 0x01);
	x86_put_address(code, 5, token);
}

static inline void x86_saveprevssp(struct code *code)
{
	x86_put_f3(code, 0, 0x01);
	put_byte(code, 0xea);
}

/* One instruction of 1 to X86_MAX_NOP bytes. */
static inline void x86_nop(struct code *code, size_t length)
{
	static const uint8_t nops[X86_MAX_NOP][X86_MAX_NOP] = {
		{ 0x90 },
		{ 0x66, 0x90 },
		{ 0x0f, 0x1f, 0x00 },
		{ 0x0f, 0x1f, 0x40 },
		{ 0x0f, 0x1f, 0x44 },
		{ 0x66, 0x0f, 0x1f, 0x44 },
		{ 0x0f, 0x1f, 0x80 },
		{ 0x0f, 0x1f, 0x84 },
		{ 0x66, 0x0f, 0x1f, 0x84 },
	};

	begin_insn(code);
	for (size_t i = 0; i < length; i++)
		put_byte(code, nops[length - 1][i]);
}

#endif
