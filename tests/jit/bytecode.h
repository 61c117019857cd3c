/* SPDX-License-Identifier: MIT */
/*
 * The encodings of RFC 9669, and an array of instructions that grows. Nothing
 * here comes from the JIT, so that a mistake there is not repeated.
 */
#ifndef TESTS_JIT_BYTECODE_H
#define TESTS_JIT_BYTECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bit-fields fall as the RFC asks in either byte order. */
struct insn {
	uint8_t opcode;
	uint8_t dst : 4;
	uint8_t src : 4;
	int16_t offset;
	int32_t imm;
};

enum {
	R0,
	R1,
	R2,
	R3,
	R4,
	R5,
	R6,
	R7,
	R8,
	R9,
	R10,
	REGISTERS
};

/* An opcode is a class, with a source and a code or with a size and a mode. */
enum {
	LD,
	LDX,
	ST,
	STX,
	ALU,
	JMP,
	JMP32,
	ALU64,
	CLASS_MASK = 0x07
};
enum {
	K = 0x00,
	X = 0x08,
	TO_LE = K,
	TO_BE = X,
	CODE_MASK = 0xf0
};
enum {
	W = 0x00,
	H = 0x08,
	B = 0x10,
	DW = 0x18,
	SIZE_MASK = 0x18
};

enum {
	ADD = 0x00,
	SUB = 0x10,
	MUL = 0x20,
	DIV = 0x30,
	OR = 0x40,
	AND = 0x50,
	LSH = 0x60,
	RSH = 0x70,
	NEG = 0x80,
	MOD = 0x90,
	XOR = 0xa0,
	MOV = 0xb0,
	ARSH = 0xc0,
	END = 0xd0,
};

enum {
	JA = 0x00,
	JEQ = 0x10,
	JGT = 0x20,
	JGE = 0x30,
	JSET = 0x40,
	JNE = 0x50,
	JSGT = 0x60,
	JSGE = 0x70,
	CALL = 0x80,
	EXIT = 0x90,
	JLT = 0xa0,
	JLE = 0xb0,
	JSLT = 0xc0,
	JSLE = 0xd0,
};

enum {
	IMM = 0x00,
	ABS = 0x20,
	IND = 0x40,
	MEM = 0x60,
	MEMSX = 0x80,
	ATOMIC = 0xc0,
	MODE_MASK = 0xe0,
};

/* In the imm of an atomic, the offset of DIV or MOD, and the src of a call. */
enum {
	FETCH = 0x01,
	XCHG = 0xe0 | FETCH,
	CMPXCHG = 0xf0 | FETCH,
	LOAD_ACQUIRE = 0x100,
	STORE_RELEASE = 0x110
};
enum {
	SIGNED = 1
};
enum {
	CALL_HELPER,
	CALL_LOCAL,
	CALL_BTF
};

#define INSN(opcode, dst, src, offset, imm)   \
	{                                     \
		opcode, dst, src, offset, imm \
	}
#define EXIT_INSN INSN(JMP | EXIT, 0, 0, 0, 0)

/* An instruction with a relocation: it calls __bpf_trap, or loads a table. */
struct link {
	size_t insn;
	bool is_trap;
	size_t first, n; /* the table's entries */
};

/* Starts zeroed. If it has links, it is loaded as an object. */
struct bytecode {
	struct insn *insns;
	size_t count;
	size_t room;
	struct link *links;
	size_t n_links;
	uint64_t *entries; /* of all jump tables: offsets in bytes */
	size_t n_entries;
};

/* These return the index of what they add. */
size_t put_insn(struct bytecode *code, struct insn insn);
size_t put(struct bytecode *code, int opcode, int dst, int src, int offset,
	   int32_t imm);
size_t put_imm(struct bytecode *code, int opcode, int dst, int32_t imm);
size_t put_reg(struct bytecode *code, int opcode, int dst, int src);
size_t put_wide(struct bytecode *code, int dst, uint64_t value);
size_t put_load(struct bytecode *code, int dst, int base, int offset);
size_t put_store(struct bytecode *code, int base, int offset, int src);
size_t put_call(struct bytecode *code, int kind, int32_t imm);
size_t put_exit(struct bytecode *code);
size_t put_trap(struct bytecode *code);
/* A wide load of the address of the table of `n` entries from `first` on. */
size_t put_table_load(struct bytecode *code, int dst, size_t first, size_t n);
/* Of an entry for the instruction `to`. */
size_t put_entry(struct bytecode *code, size_t to);

/* Points the jump or local call at `from` to `to`, or to what is added next. */
void aim(struct bytecode *code, size_t from, size_t to);
void land(struct bytecode *code, size_t from);

void free_bytecode(struct bytecode *code);

/* How many bytes a load, store or atomic touches. */
int access_bytes(int opcode);
/* Whether its address is in src, and not in dst. */
bool is_load(struct insn insn);

/*
 * Every valid form of each kind, with registers 0. An operand that is free to
 * choose is 0 too: the imm if takes_imm(), and the offset of a jump or access.
 */
#define ALU_FORMS 72
#define BRANCH_FORMS 44
#define MEMORY_FORMS 43
struct insn alu_form(size_t index);
struct insn branch_form(size_t index);
struct insn memory_form(size_t index);
int takes_imm(struct insn form);
int takes_src(struct insn form);

/* Where arithmetic, or the encoding of an immediate on some target, changes. */
#define EDGE_VALUES 48
extern const uint64_t edge_values[EDGE_VALUES];

#endif
