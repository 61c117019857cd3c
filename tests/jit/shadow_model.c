// SPDX-License-Identifier: MIT
/*
 * The child goes one instruction at a time. This keeps its shadow stacks, as
 * the processor and the kernel would, and carries out the instructions and the
 * system call that need them. Landing pads are checked in generated code only,
 * as libc may have none.
 */
#include "tests/jit/shadow_model.h"
#include "tests/support/support.h"

#ifdef __x86_64__
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAP_SHADOW_STACK 453
#define ENDBR64 0xfa1e0ff3
/* In a token's low bits, and in the top one of a signal's. */
#define RESTORE 1
#define PREVIOUS 3
#define SIGNAL (1ULL << 63)

static struct shadow {
	uint64_t start, length, *words;
} shadows[16];
static size_t n_shadows;
static uint64_t ssp;
static pid_t child;
static struct user_regs_struct regs;

#define require(holds, what) \
	ck_assert_msg(holds, "%s, at %#llx", what, regs.rip)

static uint64_t peek(uint64_t address)
{
	return ptrace(PTRACE_PEEKDATA, child, address, 0L);
}

static uint64_t *entry(uint64_t address)
{
	for (size_t i = n_shadows; i--;)
		if (address - shadows[i].start < shadows[i].length)
			return &shadows[i].words[(address - shadows[i].start) /
						 8];
	ck_abort_msg("outside a shadow stack, at %#llx", regs.rip);
	return NULL;
}

static uint64_t add_shadow(uint64_t start, uint64_t length)
{
	ck_assert_uint_lt(n_shadows, ARRAY_SIZE(shadows));
	shadows[n_shadows++] =
		(struct shadow){ start, length, calloc(length, 1) };
	return start + length;
}

static void push(uint64_t word)
{
	ssp -= 8;
	*entry(ssp) = word;
}

static uint64_t pop(void)
{
	ssp += 8;
	return *entry(ssp - 8);
}

static unsigned long long *reg(unsigned int number)
{
	unsigned long long *const low[] = { &regs.rax, &regs.rcx, &regs.rdx,
					    &regs.rbx, &regs.rsp, &regs.rbp,
					    &regs.rsi, &regs.rdi };

	return low[number & 7];
}

/* Returns the instruction's length, or 0 if it is not one of these. */
static int emulate(uint64_t insn)
{
	uint64_t with_reg = insn & 0xf8ffffffff, token;

	if (with_reg == 0xc81e0f48f3) { /* rdssp */
		*reg(insn >> 32) = ssp;
	} else if (with_reg == 0xe8ae0f48f3) { /* incssp */
		entry(ssp);
		for (uint8_t n = *reg(insn >> 32); n; n--)
			pop();
	} else if ((insn & 0xf8ffffff) == 0x68010ff3) { /* rstorssp */
		token = *reg(insn >> 24) + (int8_t)(insn >> 32);
		require(*entry(token) == ((token + 8) | RESTORE), "no token");
		*entry(token) = ssp | PREVIOUS;
		ssp = token;
	} else if ((uint32_t)insn == 0xea010ff3) { /* saveprevssp */
		token = pop();
		require((token & 7) == PREVIOUS, "no previous stack");
		token -= PREVIOUS;
		*entry(token - 8) = token | RESTORE;
		return 4;
	} else {
		return 0;
	}
	return 5;
}

static int wait_status;

/* Returns whether an instruction ran, and no signal came instead. */
static bool step(long signal)
{
	ptrace(PTRACE_SINGLESTEP, child, 0L, signal);
	ck_assert_int_eq(waitpid(child, &wait_status, 0), child);
	ptrace(PTRACE_GETREGS, child, 0L, &regs);
	return WIFSTOPPED(wait_status) && WSTOPSIG(wait_status) == SIGTRAP;
}

/* The child only reserves the addresses. */
static void map_shadow_stack(void)
{
	struct user_regs_struct given = regs;
	uint64_t top;

	require(!regs.rdi && regs.rdx == 1, "an address, or other flags");
	regs.rax = SYS_mmap;
	regs.rdx = PROT_NONE;
	regs.r10 = MAP_PRIVATE | MAP_ANONYMOUS;
	regs.r9 = 0;
	ptrace(PTRACE_SETREGS, child, 0L, &regs);
	require(step(0), "a signal");
	top = add_shadow(regs.rax, given.rsi);
	*entry(top - 8) = top | RESTORE;
	given.rax = regs.rax;
	given.rip = regs.rip;
	regs = given;
	ptrace(PTRACE_SETREGS, child, 0L, &regs);
}

static void enter_handler(void)
{
	require(WSTOPSIG(wait_status) == SIGUSR1, "a crash");
	step(SIGUSR1);
	push(ssp | SIGNAL);
	push(peek(regs.rsp));
}

static void leave_handler(void)
{
	require(*entry(ssp) & SIGNAL, "no signal to return from");
	ssp = *entry(ssp) & ~SIGNAL;
}

static void check_landing_pad(void)
{
	Dl_info info;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	require(dladdr((void *)regs.rip, &info) ||
			(uint32_t)peek(regs.rip) == ENDBR64,
		"no landing pad");
}

static void run_instruction(uint64_t insn)
{
	bool is_sigreturn = (uint16_t)insn == 0x050f &&
			    regs.rax == SYS_rt_sigreturn;
	bool is_tracked = true;
	unsigned int opcode, form;

	/* REX, and the prefixes that branches have. */
	for (; (insn & 0xf0) == 0x40 ||
	       memchr("\x3e\x66\x67\xf2\xf3", (uint8_t)insn, 5);
	     insn >>= 8)
		is_tracked &= (uint8_t)insn != 0x3e;
	opcode = insn & 0xff;
	form = opcode == 0xff ? insn >> 11 & 7 : 0; /* 2 calls, and 4 jumps */

	if (!step(0)) {
		if (WIFSTOPPED(wait_status))
			enter_handler();
		return;
	}
	if (opcode == 0xe8 || form == 2)
		push(peek(regs.rsp));
	if (opcode == 0xc3)
		require(pop() == regs.rip, "a return that no call matches");
	if ((form == 2 || form == 4) && is_tracked)
		check_landing_pad();
	if (is_sigreturn)
		leave_handler();
}

void run_in_model(int (*body)(void))
{
	child = fork();
	if (!child) {
		if (ptrace(PTRACE_TRACEME, 0, 0L, 0L))
			_exit(EXIT_FAILURE);
		__asm__ volatile("int3");
		_exit(body());
	}
	ck_assert_int_eq(waitpid(child, &wait_status, 0), child);
	ck_assert_msg(WIFSTOPPED(wait_status), "cannot trace a child");
	ptrace(PTRACE_SETOPTIONS, child, 0L, (long)PTRACE_O_EXITKILL);
	ptrace(PTRACE_GETREGS, child, 0L, &regs);
	ssp = add_shadow(4096, MODEL_DEPTH * sizeof(ssp));

	while (WIFSTOPPED(wait_status)) {
		uint64_t insn = peek(regs.rip);
		int length = emulate(insn);

		regs.rip += length;
		if (length)
			ptrace(PTRACE_SETREGS, child, 0L, &regs);
		else if ((uint16_t)insn == 0x050f &&
			 regs.rax == MAP_SHADOW_STACK)
			map_shadow_stack();
		else
			run_instruction(insn);
	}
	ck_assert_int_eq(wait_status, 0);
}
#else
void run_in_model(int (*body)(void))
{
	report_skip("the model of a shadow stack is x86-64's");
}
#endif
