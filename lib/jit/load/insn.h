/* SPDX-License-Identifier: MIT */
/* eBPF instructions, with the names of RFC 9669. */
#ifndef LIB_JIT_LOAD_INSN_H
#define LIB_JIT_LOAD_INSN_H

#include <stdbool.h>
#include <stdint.h>

#define INSN_SIZE 8

enum insn_class {
	CLASS_LD,
	CLASS_LDX,
	CLASS_ST,
	CLASS_STX,
	CLASS_ALU,
	CLASS_JMP,
	CLASS_JMP32,
	CLASS_ALU64,
};

enum alu_code {
	ALU_ADD,
	ALU_SUB,
	ALU_MUL,
	ALU_DIV,
	ALU_OR,
	ALU_AND,
	ALU_LSH,
	ALU_RSH,
	ALU_NEG,
	ALU_MOD,
	ALU_XOR,
	ALU_MOV,
	ALU_ARSH,
	ALU_END,
};

enum jump_code {
	JMP_JA,
	JMP_JEQ,
	JMP_JGT,
	JMP_JGE,
	JMP_JSET,
	JMP_JNE,
	JMP_JSGT,
	JMP_JSGE,
	JMP_CALL,
	JMP_EXIT,
	JMP_JLT,
	JMP_JLE,
	JMP_JSLT,
	JMP_JSLE,
};

enum insn_mode {
	MODE_IMM,
	MODE_ABS,
	MODE_IND,
	MODE_MEM,
	MODE_MEMSX,
	MODE_ATOMIC = 6,
};

enum insn_opcode {
	OPCODE_JA = 0x05,
	OPCODE_JA32 = 0x06,
	OPCODE_GOTOX = 0x0d, /* not in the RFC */
	OPCODE_WIDE_LOAD = 0x18,
	OPCODE_CALL = 0x85,
	OPCODE_CALLX = 0x8d, /* not in the RFC */
	OPCODE_EXIT = 0x95,
	OPCODE_MOV64 = 0xbf,
};

/* A call's `src`. */
enum call_source {
	CALL_HELPER,
	CALL_LOCAL,
	CALL_BTF,
};

/* An atomic operation's `imm`. */
enum atomic_code {
	ATOMIC_FETCH = 0x01,
	ATOMIC_ADD = 0x00,
	ATOMIC_OR = 0x40,
	ATOMIC_AND = 0x50,
	ATOMIC_XOR = 0xa0,
	ATOMIC_XCHG = 0xe1,
	ATOMIC_CMPXCHG = 0xf1,
	ATOMIC_LOAD_ACQUIRE = 0x100, /* these two are not in the RFC */
	ATOMIC_STORE_RELEASE = 0x110,
};

struct insn {
	uint8_t opcode, dst, src;
	int16_t offset;
	int32_t imm;

	/* What loading and checking have found out. */
	bool starts_function;
	bool is_second_half; /* of a wide load */
	bool is_count; /* it adds `imm`, or else `dst`, to the counter `ref` */
	bool is_linked; /* it calls the helper `ref` */
	bool is_delimited; /* the object says where its function starts */
	bool is_trap; /* it calls __bpf_trap */
	bool loads_table; /* it is a wide load of the jump table `ref` */
	uint32_t ref;
	uint64_t key; /* if not 0, it is a label: see labels.c */
	uint32_t slot; /* if not 0, its function's address is table[slot - 1] */
	uint32_t stack_size; /* of the function that it starts, if known */
	uint32_t file,
		line; /* an offset in the program's `sources`; 0 for no line */
	const char *symbol; /* of the function that it starts, or NULL */
};

static inline enum insn_class insn_class(const struct insn *insn)
{
	return insn->opcode & 7;
}

/* An enum alu_code or an enum jump_code. */
static inline unsigned int insn_code(const struct insn *insn)
{
	return insn->opcode >> 4;
}

static inline bool insn_has_src(const struct insn *insn)
{
	return insn->opcode & 8;
}

static inline enum insn_mode insn_mode(const struct insn *insn)
{
	return insn->opcode >> 5;
}

static inline unsigned int insn_access_size(const struct insn *insn)
{
	static const uint8_t sizes[] = { 4, 2, 1, 8 };

	return sizes[insn->opcode >> 3 & 3];
}

/* It reads the memory at `src`. Any other access is at `dst`. */
static inline bool insn_is_load(const struct insn *insn)
{
	return insn_class(insn) == CLASS_LDX ||
	       (insn_mode(insn) == MODE_ATOMIC &&
		insn->imm == ATOMIC_LOAD_ACQUIRE);
}

/* To a place that it names itself. */
static inline bool insn_is_jump(const struct insn *insn)
{
	return (insn_class(insn) == CLASS_JMP ||
		insn_class(insn) == CLASS_JMP32) &&
	       insn_code(insn) != JMP_CALL && insn_code(insn) != JMP_EXIT &&
	       insn->opcode != OPCODE_GOTOX && !insn->is_count;
}

static inline bool insn_is_local_call(const struct insn *insn)
{
	return insn->opcode == OPCODE_CALL && insn->src == CALL_LOCAL;
}

/* Where a jump or a local call goes, if it is instruction number `at`. */
static inline int64_t insn_target(const struct insn *insn, uint32_t at)
{
	bool in_imm = insn->opcode == OPCODE_JA32 ||
		      insn->opcode == OPCODE_CALL;

	return (int64_t)at + 1 + (in_imm ? insn->imm : insn->offset);
}

static inline uint64_t insn_wide_value(const struct insn *insn)
{
	return (uint32_t)insn[0].imm | (uint64_t)(uint32_t)insn[1].imm << 32;
}

#endif
