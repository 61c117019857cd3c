// SPDX-License-Identifier: MIT
/* RFC 9669 and what clang adds, as plainly as it can be put, for one thread. */
#include "tests/jit/interpreter.h"

#include "tests/support/support.h"

#include <endian.h>
#include <stdlib.h>

#define FRAME_WORDS (32768 / 8)

uint64_t plain_helper(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
		      uint64_t e)
{
	uint64_t state = a + 3 * b + 5 * c + 7 * d + 11 * e;

	return next_random(&state);
}

uint64_t safepoint_helper(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			  uint64_t e)
{
	return ~plain_helper(a, b, c, d, e);
}

static uint64_t low_bits(uint64_t value, int bits)
{
	return bits == 64 ? value : value & ((UINT64_C(1) << bits) - 1);
}

static int64_t sign_extend(uint64_t value, int bits)
{
	uint64_t sign = UINT64_C(1) << (bits - 1);

	return (int64_t)((low_bits(value, bits) ^ sign) - sign);
}

static uint64_t convert_order(struct insn insn, uint64_t value)
{
	bool host_is_big = BYTE_ORDER == BIG_ENDIAN;
	bool to_big = insn.opcode & TO_BE;
	uint64_t swapped = 0;

	if ((insn.opcode & CLASS_MASK) == ALU && to_big == host_is_big)
		return low_bits(value, insn.imm);
	for (int bit = 0; bit < insn.imm; bit += 8)
		swapped = swapped << 8 | (value >> bit & 0xff);
	return swapped;
}

/* The operands come cut to `bits`, and the caller cuts the result. */
static uint64_t calculate(int code, int offset, uint64_t dst, uint64_t src,
			  int bits)
{
	/* Wide enough that the lowest number divided by -1 just wraps. */
	__int128 signed_dst = sign_extend(dst, bits);
	__int128 signed_src = sign_extend(src, bits);
	unsigned int shift = src & (bits - 1);

	switch (code) {
	case ADD:
		return dst + src;
	case SUB:
		return dst - src;
	case MUL:
		return dst * src;
	case DIV:
		if (!src)
			return 0;
		return offset ? (uint64_t)(signed_dst / signed_src) : dst / src;
	case MOD:
		if (!src)
			return dst;
		return offset ? (uint64_t)(signed_dst % signed_src) : dst % src;
	case OR:
		return dst | src;
	case AND:
		return dst & src;
	case XOR:
		return dst ^ src;
	case LSH:
		return dst << shift;
	case RSH:
		return dst >> shift;
	case ARSH:
		return (uint64_t)(signed_dst >> shift);
	case NEG:
		return -dst;
	case MOV:
		return offset ? (uint64_t)sign_extend(src, offset) : src;
	default:
		ck_abort_msg("no operation %#x", code);
		return 0;
	}
}

static bool holds(int condition, uint64_t dst, uint64_t src, int bits)
{
	switch (condition) {
	case JA:
		return true;
	case JEQ:
		return dst == src;
	case JNE:
		return dst != src;
	case JSET:
		return dst & src;
	case JGT:
		return dst > src;
	case JGE:
		return dst >= src;
	case JLT:
		return dst < src;
	case JLE:
		return dst <= src;
	case JSGT:
		return sign_extend(dst, bits) > sign_extend(src, bits);
	case JSGE:
		return sign_extend(dst, bits) >= sign_extend(src, bits);
	case JSLT:
		return sign_extend(dst, bits) < sign_extend(src, bits);
	case JSLE:
		return sign_extend(dst, bits) <= sign_extend(src, bits);
	default:
		ck_abort_msg("no condition %#x", condition);
		return false;
	}
}

/* Where the low `bytes` of a word lie. */
static void *low_end(uint64_t *word, int bytes)
{
	return (char *)word + (BYTE_ORDER == BIG_ENDIAN ? 8 - bytes : 0);
}

static void access_memory(struct insn insn, uint64_t *reg)
{
	int class = insn.opcode & CLASS_MASK, mode = insn.opcode & MODE_MASK;
	int bytes = access_bytes(insn.opcode), bits = 8 * bytes;
	uint64_t base = reg[is_load(insn) ? insn.src : insn.dst];
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	void *address = (void *)(base + insn.offset);
	uint64_t value = class == ST ? (uint64_t)insn.imm : reg[insn.src];
	uint64_t old = 0;

	memcpy(low_end(&old, bytes), address, bytes);
	if (is_load(insn)) {
		reg[insn.dst] =
			mode == MEMSX ? (uint64_t)sign_extend(old, bits) : old;
		return;
	}
	if (mode == ATOMIC && insn.imm == CMPXCHG) {
		if (old != low_bits(reg[R0], bits))
			value = old;
		reg[R0] = old;
	} else if (mode == ATOMIC && insn.imm != STORE_RELEASE) {
		if (insn.imm != XCHG)
			value = calculate(insn.imm & ~FETCH, 0, old, value, 64);
		if (insn.imm & FETCH)
			reg[insn.src] = old;
	}
	memcpy(address, low_end(&value, bytes), bytes);
}

struct tracer {
	const struct bytecode *code;
	struct trace *trace; /* zeroed for none */
};

static void note(const struct tracer *tracer, uint64_t *counts,
		 const struct insn *pc)
{
	if (counts)
		counts[pc - 1 - tracer->code->insns]++;
}

/* `pc` is at its second half. */
static uint64_t wide_value(const struct bytecode *code, const struct insn *pc)
{
	for (size_t i = 0; i < code->n_links; i++)
		if (&code->insns[code->links[i].insn] == pc - 1)
			return (uintptr_t)&code->entries[code->links[i].first];
	return (uint64_t)pc->imm << 32 | (uint32_t)pc[-1].imm;
}

/* Here a label's address is its offset. */
static const struct insn *jump_to(const struct tracer *tracer,
				  const struct insn *pc, uint64_t label)
{
	struct table_jump jump = { pc - 1 - tracer->code->insns,
				   label / sizeof(*pc) };
	struct trace *trace = tracer->trace;

	if (trace->begun) {
		struct table_jump *grown =
			reallocarray(trace->table_jumps,
				     trace->n_table_jumps + 1, sizeof(jump));

		if (!grown)
			abort();
		grown[trace->n_table_jumps++] = jump;
		trace->table_jumps = grown;
	}
	return &tracer->code->insns[jump.to];
}

static uint64_t run_function(const struct tracer *tracer, const struct insn *pc,
			     uint64_t *caller);

/* `pc` is past the call. A register that is called holds a helper's number. */
static uint64_t call(const struct tracer *tracer, struct insn insn,
		     const struct insn *pc, uint64_t *reg)
{
	uint64_t number = insn.imm;

	if (insn.src == CALL_LOCAL)
		return run_function(tracer, pc + insn.imm, reg);
	if (insn.opcode & X)
		number = reg[insn.dst ? insn.dst : insn.imm];
	return (number == HELPER_PLAIN ? plain_helper : safepoint_helper)(
		reg[R1], reg[R2], reg[R3], reg[R4], reg[R5]);
}

static uint64_t run_function(const struct tracer *tracer, const struct insn *pc,
			     uint64_t *caller)
{
	uint64_t frame[FRAME_WORDS];
	uint64_t reg[REGISTERS] = { [R10] = (uintptr_t)(frame + FRAME_WORDS) };

	memcpy(&reg[R1], &caller[R1], 5 * sizeof(*reg));
	for (;;) {
		struct insn insn = *pc++;
		int class = insn.opcode & CLASS_MASK;
		int code = insn.opcode & CODE_MASK;
		int bits = class == ALU || class == JMP32 ? 32 : 64;
		uint64_t dst = low_bits(reg[insn.dst], bits);
		uint64_t src = low_bits(insn.opcode & X ? reg[insn.src] :
							  (uint64_t)insn.imm,
					bits);

		note(tracer, tracer->trace->begun, pc);
		if (class == LD) {
			reg[insn.dst] = wide_value(tracer->code, pc++);
		} else if (class == LDX || class == ST || class == STX) {
			access_memory(insn, reg);
		} else if (class == ALU || class == ALU64) {
			reg[insn.dst] =
				code == END ?
					convert_order(insn, reg[insn.dst]) :
					low_bits(calculate(code, insn.offset,
							   dst, src, bits),
						 bits);
		} else if (code == EXIT) {
			caller[R2] = reg[R2];
			return reg[R0];
		} else if (code == CALL) {
			reg[R0] = call(tracer, insn, pc, reg);
		} else if (insn.opcode == (JMP | JA | X)) {
			pc = jump_to(tracer, pc, dst);
		} else if (insn.opcode == (JMP32 | JA)) {
			note(tracer, tracer->trace->jumped, pc);
			pc += insn.imm;
		} else if (holds(code, dst, src, bits)) {
			note(tracer, tracer->trace->jumped, pc);
			pc += insn.offset;
		}
	}
}

uint64_t interpret_traced(const struct bytecode *code, void *memory,
			  size_t size, struct trace *trace)
{
	const struct tracer tracer = { code, trace };
	uint64_t reg[REGISTERS] = { [R1] = (uintptr_t)memory, [R2] = size };

	return run_function(&tracer, code->insns, reg);
}

uint64_t interpret(const struct bytecode *code, void *memory, size_t size)
{
	return interpret_traced(code, memory, size, &(struct trace){ 0 });
}
