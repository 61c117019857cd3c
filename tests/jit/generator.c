// SPDX-License-Identifier: MIT
/*
 * Random programs. A function is a row of blocks that jump anywhere among
 * themselves, so loops nest, overlap and have several entries. Each jump back
 * burns fuel and each call burns depth, which is why they end.
 */
#include "tests/jit/generator.h"

#include "tests/jit/idioms.h"
#include "tests/jit/interpreter.h"
#include "tests/support/support.h"

#define MAX_FUNCTIONS 4
#define MAX_BLOCKS 10
#define MAX_STATEMENTS 8
#define MAX_CALLS (MAX_FUNCTIONS * MAX_BLOCKS * MAX_STATEMENTS)
#define MAX_TABLE_BITS 3
#define MAX_FUEL 12
#define CALL_DEPTH 2
#define LOCAL_BYTES 32

/* Below r10. The locals lie further down. */
enum {
	MEMORY_SLOT = -8,
	DEPTH_SLOT = -16,
	FUEL_SLOT = -24,
	SPARE_SLOT = -32
};

struct reference {
	size_t from;
	int to; /* a block or a function */
};

struct generator {
	struct bytecode *code;
	uint64_t random;
	int functions;
	int call_count;
	struct reference calls[MAX_CALLS];

	/* The current function. */
	int registers; /* those below this hold values */
	int fuel; /* the register that holds it, or 0 if FUEL_SLOT does */
	int locals; /* from r10 */
	bool leaf, has_tables;
	size_t early_return; /* its block, or 0 */
	size_t twin; /* a second jump to where the block goes, or 0 */
	size_t table, table_size; /* its last, if the size is not 0 */
};

static int below(struct generator *gen, int limit)
{
	return next_random(&gen->random) % limit;
}

static int any_register(struct generator *gen)
{
	return below(gen, gen->registers);
}

static uint64_t any_value(struct generator *gen)
{
	if (below(gen, 2))
		return edge_values[below(gen, EDGE_VALUES)];
	return next_random(&gen->random);
}

static void set_registers(struct generator *gen, int first, int last)
{
	for (int reg = first; reg <= last; reg++)
		put_wide(gen->code, reg, any_value(gen));
}

static struct insn with_operands(struct generator *gen, struct insn form)
{
	form.dst = any_register(gen);
	if (takes_src(form))
		form.src = any_register(gen);
	if (takes_imm(form))
		form.imm = (int32_t)any_value(gen);
	return form;
}

/* Adds a scaled register to an address, and stays in half of the memory. */
static void put_index(struct generator *gen, int base, int bytes)
{
	int index = any_register(gen), scale = below(gen, 5);

	if (index == base)
		return;
	put_imm(gen->code, ALU64 | AND, index,
		((GENERATED_MEMORY / 2 - 1) & -bytes) >> scale);
	put_imm(gen->code, ALU64 | LSH, index, scale);
	put_reg(gen->code, ALU64 | ADD, base, index);
	if (below(gen, 2))
		set_registers(gen, index, index);
}

static void put_access(struct generator *gen)
{
	struct insn insn =
		with_operands(gen, memory_form(below(gen, MEMORY_FORMS)));
	bool load = is_load(insn), local = !below(gen, 3);
	int bytes = access_bytes(insn.opcode), base = R10;

	if (local) {
		insn.offset = gen->locals + (below(gen, LOCAL_BYTES) & -bytes);
	} else {
		/* Borrow a register, but not one whose value would be used. */
		do
			base = any_register(gen);
		while (!load && (base == insn.src || base == R0));
		insn.offset = below(gen, 2) ? below(gen, 64) :
					      below(gen, 65536) - 32768;
		put_store(gen->code, R10, SPARE_SLOT, base);
		put_load(gen->code, base, R10, MEMORY_SLOT);
		put_imm(gen->code, ALU64 | ADD, base,
			(below(gen, GENERATED_MEMORY / 2) & -bytes) -
				insn.offset);
		if (below(gen, 2))
			put_index(gen, base, bytes);
	}
	if (load)
		insn.src = base;
	else
		insn.dst = base;
	put_insn(gen->code, insn);
	if (!local && !(load && insn.dst == base))
		put_load(gen->code, base, R10, SPARE_SLOT);
}

static void put_helper_call(struct generator *gen)
{
	int number = below(gen, 2) ? HELPER_PLAIN : HELPER_SAFEPOINT;
	int reg = any_register(gen);

	if (below(gen, 3)) {
		put_call(gen->code, CALL_HELPER, number);
	} else {
		put_imm(gen->code, ALU64 | MOV, reg, number);
		if (below(gen, 2))
			put(gen->code, JMP | CALL | X, reg, 0, 0, 0);
		else
			put(gen->code, JMP | CALL | X, 0, 0, 0, reg);
	}
	set_registers(gen, R1, R5);
}

/*
 * The callee gets the memory in r1, its depth in r2, and three values.
 * Half of the calls use the r2 that it returns.
 */
static void put_local_call(struct generator *gen, int callee)
{
	size_t skip;

	put_load(gen->code, R2, R10, DEPTH_SLOT);
	skip = put_imm(gen->code, JMP | JEQ, R2, 0);
	put_imm(gen->code, ALU64 | SUB, R2, 1);
	put_load(gen->code, R1, R10, MEMORY_SLOT);
	gen->calls[gen->call_count++] =
		(struct reference){ put_call(gen->code, CALL_LOCAL, 0),
				    callee };
	set_registers(gen, R1, below(gen, 2) ? R1 : R2);
	set_registers(gen, R3, R5);
	land(gen->code, skip);
}

static void put_statement(struct generator *gen)
{
	int choice = below(gen, 32), reg = any_register(gen);

	if (choice == 0 && !gen->leaf)
		put_helper_call(gen);
	else if (choice == 1 && !gen->leaf && gen->functions > 1)
		put_local_call(gen, 1 + below(gen, gen->functions - 1));
	else if (choice < 4)
		set_registers(gen, reg, reg);
	else if (choice < 12)
		put_idiom(gen->code, &gen->random, gen->registers, gen->locals);
	else if (choice < 19)
		put_access(gen);
	else
		put_insn(gen->code,
			 with_operands(gen, alu_form(below(gen, ALU_FORMS))));
}

static size_t put_any_jump(struct generator *gen)
{
	size_t jump;

	if (!below(gen, 6))
		return put_imm(gen->code, below(gen, 2) ? JMP | JA : JMP32 | JA,
			       0, 0);
	jump = put_insn(gen->code,
			with_operands(gen,
				      branch_form(below(gen, BRANCH_FORMS))));
	if (!below(gen, 6)) {
		put_insn(gen->code,
			 with_operands(gen, alu_form(below(gen, ALU_FORMS))));
		gen->twin = put_imm(gen->code, JMP | JA, 0, 0);
	}
	return jump;
}

static size_t put_jump_back(struct generator *gen)
{
	int reg = gen->fuel ? gen->fuel : any_register(gen);
	size_t spent, jump;

	if (!gen->fuel) {
		put_store(gen->code, R10, SPARE_SLOT, reg);
		put_load(gen->code, reg, R10, FUEL_SLOT);
	}
	put_imm(gen->code, ALU64 | SUB, reg, 1);
	if (gen->fuel && below(gen, 2))
		return put_imm(gen->code, JMP | JSGT, reg, 0);
	spent = put_imm(gen->code, JMP | JSLE, reg, 0);
	if (!gen->fuel) {
		put_store(gen->code, R10, FUEL_SLOT, reg);
		put_load(gen->code, reg, R10, SPARE_SLOT);
	}
	jump = put_any_jump(gen);
	land(gen->code, spent);
	return jump;
}

/* It needs r8, as no result may depend on an address. */
static void put_table_jump(struct generator *gen, int blocks)
{
	struct bytecode *code = gen->code;
	int index = any_register(gen);
	size_t spent;

	if (!gen->table_size || below(gen, 3)) {
		gen->table = code->n_entries;
		gen->table_size = 1 << below(gen, MAX_TABLE_BITS + 1);
		/* They hold blocks, until the function is done. */
		for (size_t i = 0; i < gen->table_size; i++)
			put_entry(code, below(gen, blocks + 1));
	}
	put_imm(code, ALU64 | SUB, gen->fuel, 1);
	spent = put_imm(code, JMP | JSLE, gen->fuel, 0);
	put_imm(code, ALU64 | AND, index, 8 * (gen->table_size - 1));
	put_table_load(code, R8, gen->table, gen->table_size);
	put_reg(code, ALU64 | ADD, R8, index);
	put_load(code, R8, R8, 0);
	/* This hides which table it was. */
	if (!below(gen, 3)) {
		put_store(code, R10, SPARE_SLOT, R8);
		put_load(code, R8, R10, SPARE_SLOT);
	}
	put_reg(code, JMP | JA, R8, 0);
	land(code, spent);
}

static void put_prologue(struct generator *gen, bool entry)
{
	static const int frames[] = { 64, 64, 512, 520, 4096, 8200, 32768 };
	int fuel = 1 + below(gen, MAX_FUEL);

	/* With all ten in use, or with few, so that some need no saving. */
	gen->registers = !gen->has_tables && below(gen, 2) ? R10 :
							     R6 + below(gen, 4);
	gen->fuel = gen->registers < R10 ? R9 : 0;
	gen->locals = -frames[below(gen, ARRAY_SIZE(frames))];
	gen->early_return = gen->table_size = 0;
	gen->leaf = !entry && !below(gen, 3);

	if (entry) {
		put_imm(gen->code, ALU64 | MOV, R2, CALL_DEPTH);
		set_registers(gen, R3, R5);
	} else if (below(gen, 2)) {
		gen->early_return = put_early_return(gen->code, &gen->random);
	}
	put_store(gen->code, R10, MEMORY_SLOT, R1);
	put_store(gen->code, R10, DEPTH_SLOT, R2);
	if (gen->fuel)
		put_imm(gen->code, ALU64 | MOV, gen->fuel, fuel);
	else
		put(gen->code, ST | MEM | DW, R10, 0, FUEL_SLOT, fuel);
	set_registers(gen, R0, R2);
	set_registers(gen, R6, gen->registers - 1);
	for (int at = 0; at < LOCAL_BYTES; at += 8)
		put_store(gen->code, R10, gen->locals + at, any_register(gen));
}

static void fold_into_result(struct generator *gen, int reg)
{
	put_imm(gen->code, ALU64 | MUL, R0, 1000003);
	put_reg(gen->code, ALU64 | ADD, R0, reg);
}

static void put_epilogue(struct generator *gen)
{
	for (int reg = R1; reg < gen->registers; reg++)
		fold_into_result(gen, reg);
	for (int at = 0; at < LOCAL_BYTES; at += 8) {
		put_load(gen->code, R1, R10, gen->locals + at);
		fold_into_result(gen, R1);
	}
	put_reg(gen->code, ALU64 | XOR, R2, R0);
	if (gen->early_return && below(gen, 2))
		aim(gen->code, put_imm(gen->code, JMP | JA, 0, 0),
		    gen->early_return);
	else
		put_exit(gen->code);
}

static void put_function(struct generator *gen, bool entry)
{
	int blocks = 1 + below(gen, MAX_BLOCKS);
	struct reference jumps[MAX_BLOCKS];
	size_t starts[MAX_BLOCKS + 1], twins[MAX_BLOCKS];
	size_t entry_at = gen->code->n_entries;

	put_prologue(gen, entry);
	for (int block = 0; block < blocks; block++) {
		int to = below(gen, blocks + 1);

		starts[block] = gen->code->count;
		for (int left = below(gen, MAX_STATEMENTS + 1); left; left--)
			put_statement(gen);
		if (gen->has_tables && gen->registers <= R8 && !below(gen, 3))
			put_table_jump(gen, blocks);
		gen->twin = 0;
		jumps[block].to = to;
		jumps[block].from = to <= block ? put_jump_back(gen) :
						  put_any_jump(gen);
		twins[block] = gen->twin;
	}
	starts[blocks] = gen->code->count;
	put_epilogue(gen);
	for (int block = 0; block < blocks; block++) {
		aim(gen->code, jumps[block].from, starts[jumps[block].to]);
		if (twins[block])
			aim(gen->code, twins[block], starts[jumps[block].to]);
	}
	for (; entry_at < gen->code->n_entries; entry_at++) {
		uint64_t *to = &gen->code->entries[entry_at];

		*to = starts[*to / sizeof(struct insn)] * sizeof(struct insn);
	}
}

/* If not, the JIT takes its code, and its labels, for the last function's. */
static bool is_called(const struct generator *gen, int function)
{
	for (int call = 0; call < gen->call_count; call++)
		if (gen->calls[call].to == function)
			return true;
	return function == 0;
}

void generate_program(struct bytecode *code, uint64_t seed)
{
	struct generator gen = { .code = code, .random = seed };
	int functions = 1 + below(&gen, MAX_FUNCTIONS);
	bool is_object = !below(&gen, 3);
	size_t starts[MAX_FUNCTIONS];

	gen.functions = functions;
	for (int function = 0; function < functions; function++) {
		starts[function] = code->count;
		gen.has_tables = is_object && is_called(&gen, function);
		put_function(&gen, function == 0);
	}
	for (int call = 0; call < gen.call_count; call++)
		aim(code, gen.calls[call].from, starts[gen.calls[call].to]);
}
