// SPDX-License-Identifier: MIT
/* Loads, stores and atomic operations on x86-64. */
#include "arch/x86_64/jit/lower.h"

static struct x86_mem address_of(struct code *code, const struct frame *frame,
				 const struct op *op)
{
	struct x86_mem mem =
		op->a == OP_FP ?
			x86_at(X86_RSP, op->offset + (int32_t)frame->size) :
			x86_at(home(op->a), op->offset);

	if (op->index != OP_NONE) {
		mem.index = source(code, frame, op->index, X86_RDX);
		mem.scale = op->scale;
	}
	return mem;
}

static void locked(struct code *code, unsigned int size, enum x86_exchange op,
		   struct x86_mem mem, unsigned int reg)
{
	put_byte(code, X86_PREFIX_LOCK);
	x86_exchange(code, size, op, mem, reg);
}

/* No instruction gives the old value of these, so they loop on cmpxchg. */
static void fetch_and_apply(struct code *code, const struct op *op,
			    enum x86_alu alu, struct x86_mem mem)
{
	unsigned int reg = home(op->b);
	size_t again;

	x86_lea(code, X86_RDX, mem);
	mem = x86_at(X86_RDX, 0);
	x86_mov(code, X86_R11, X86_RAX);
	x86_load_sized(code, op->size, X86_RAX, mem, false);
	again = code->length;
	x86_mov(code, X86_RCX, reg == X86_RAX ? X86_R11 : reg);
	x86_alu(code, op->size, alu, X86_RCX, X86_RAX);
	locked(code, op->size, X86_CMPXCHG, mem, X86_RCX);
	x86_jump(code, X86_NE, true, again);
	if (reg != X86_RAX) {
		x86_mov(code, reg, X86_RAX);
		x86_mov(code, X86_RAX, X86_R11);
	}
}

static void lower_atomic(struct code *code, const struct op *op,
			 struct x86_mem mem, unsigned int b)
{
	static const uint8_t alus[] = {
		[OP_ATOMIC_ADD] = X86_ADD,
		[OP_ATOMIC_AND] = X86_AND,
		[OP_ATOMIC_OR] = X86_OR,
		[OP_ATOMIC_XOR] = X86_XOR,
	};

	if (op->kind == OP_XCHG) {
		x86_exchange(code, op->size, X86_XCHG, mem, b);
	} else if (op->kind == OP_CMPXCHG) {
		locked(code, op->size, X86_CMPXCHG, mem, b);
		/* If it stores, it leaves all of rax as it was. */
		if (op->size == 4)
			x86_mov_sized(code, 4, X86_RAX, X86_RAX);
	} else if (op->dst == OP_NONE) {
		put_byte(code, X86_PREFIX_LOCK);
		x86_alu_to_mem(code, op->size, alus[op->kind], mem, b);
	} else if (op->kind == OP_ATOMIC_ADD) {
		locked(code, op->size, X86_XADD, mem, b);
	} else {
		fetch_and_apply(code, op, alus[op->kind], mem);
	}
}

void bctr_x86_64_lower_access(struct code *code, const struct frame *frame,
			      const struct op *op)
{
	struct x86_mem mem = address_of(code, frame, op);

	/* Only a load may pass a store, so each acquires or releases anyway. */
	if (op->b == OP_NONE)
		x86_load_sized(code, op->size, home(op->dst), mem,
			       op->kind == OP_LOAD_SIGNED);
	else if (op->b == OP_IMM)
		x86_store_imm(code, op->size, mem, op->imm);
	else if (op->kind == OP_STORE || op->kind == OP_STORE_RELEASE)
		x86_store_sized(code, op->size, mem,
				source(code, frame, op->b, X86_RCX));
	else
		lower_atomic(code, op, mem,
			     source(code, frame, op->b, X86_RCX));
}
