// SPDX-License-Identifier: MIT
/* The encoders that pick a cell, on all targets. */
#include "arch/aarch64/encode_alu.h"
#include "arch/aarch64/encode_branch.h"
#include "arch/sparc/encode_branch.h"
#include "arch/x86_64/sized.h"
#include "tests/arch/listing.h"

#include <stdio.h>

static void list_x86_64(unsigned int a, unsigned int b)
{
	static const char *const regs[] = {
		"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
		"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
	};

	x86_cmov(out, X86_B, a, b);
	intend("cmovb %s,%s", regs[a], regs[b]);
	x86_bsr(out, a, b);
	intend("bsr %s,%s", regs[a], regs[b]);
	if (a != b) {
		x86_swap(out, a, b);
		intend("xchg %s,%s", regs[a], regs[b]);
	}
	x86_locked_cmpxchg(out, x86_at(a, 0), b);
	intend("lock cmpxchg QWORD PTR [%s],%s", regs[a], regs[b]);
}

static const char *sparc_name(unsigned int reg)
{
	static char names[32][4];

	if (reg == SPARC_SP || reg == SPARC_FP)
		return reg == SPARC_SP ? "%sp" : "%fp";
	snprintf(names[reg], sizeof(names[0]), "%%%c%u", "goli"[reg / 8],
		 reg % 8);
	return names[reg];
}

static void list_sparc(unsigned int a, unsigned int b)
{
	sparc_op(out, SPARC_ANDN, a, b, SPARC_G1);
	intend("andn %s, %s, %%g1", sparc_name(a), sparc_name(b));
	sparc_movr(out, SPARC_RLZ, a, b, SPARC_L0);
	intend("movrlz %s, %s, %%l0", sparc_name(a), sparc_name(b));
	sparc_movr_imm(out, SPARC_RNZ, a, 16 * a - 256, b);
	intend("movrne %s, %d, %s", sparc_name(a), 16 * (int)a - 256,
	       sparc_name(b));
}

static void list_aarch64(unsigned int a, unsigned int b)
{
	a64_op(out, A64_OP_BIC, true, a, b, a);
	intend("bic x%u, x%u, x%u", a, b, a);
	a64_op_shifted(out, A64_OP_ADD, a, b, a, 3);
	intend("add x%u, x%u, x%u, lsl #3", a, b, a);
	a64_op_shifted(out, A64_OP_SUB, a, a, b, 63);
	intend("sub x%u, x%u, x%u, lsl #63", a, a, b);
	a64_clz(out, a, b);
	intend("clz x%u, x%u", a, b);
}

/* Branches, and the moves of flags, are read back in the stubs' forms. */
void list_select_encoders(enum bctr_arch arch)
{
	const unsigned int n = arch == BCTR_ARCH_X86_64 ? 16 : 31;

	for (unsigned int pair = 0; pair < n * n; pair++) {
		if (arch == BCTR_ARCH_X86_64)
			list_x86_64(pair / n, pair % n);
		else if (arch == BCTR_ARCH_SPARC64)
			list_sparc(pair / n, pair % n);
		else
			list_aarch64(pair / n, pair % n);
	}
}
