// SPDX-License-Identifier: MIT
/* Counting from generated code: a loop whose body is the library's stubs. */
#include "arch/x86_64/encode.h"
#include "tests/bench/increments.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define CODE_SIZE 4096
#define LOOP_ALIGN 128

#define RED_ZONE 128
#define NOP 0x90
#define RET 0xc3

struct stub_loop {
	struct counters counters;
	struct bctr_site site;
	bool joined; /* one stub for the whole round */
	bool untested; /* not the library's stubs, but emit_untested() */
	void (*code)(uint64_t rounds);
};

/*
 * What 0.1.0 emitted to preserve everything. It loses counts on a thread
 * without a block, and to signal handlers.
 */
static size_t emit_untested(uint8_t *bytes, bctr_id id)
{
	static const uint8_t pairs[][2] = { { X86_RAX, X86_RCX },
					    { X86_RDX, X86_RBX },
					    { X86_RSI, X86_RDI },
					    { X86_R8, X86_R9 } };
	const uint8_t *pair = pairs[(id - 1) % ARRAY_SIZE(pairs)];
	const struct x86_mem slot = x86_at(pair[0], BCTR_SLOT_OFFSET(id));
	struct code code = { .bytes = bytes };
	int32_t tls_offset;

	bench_check(bctr_tls_offset(&tls_offset));
	x86_lea(&code, X86_RSP, x86_at(X86_RSP, -RED_ZONE));
	x86_push(&code, pair[1]);
	x86_push(&code, pair[0]);
	x86_load_tls(&code, pair[0], tls_offset);
	x86_load(&code, pair[1], slot);
	x86_lea(&code, pair[1], x86_at(pair[1], 1));
	x86_store(&code, slot, pair[1]);
	x86_pop(&code, pair[0]);
	x86_pop(&code, pair[1]);
	x86_lea(&code, X86_RSP, x86_at(X86_RSP, RED_ZONE));
	return code.length;
}

static size_t emit_round(uint8_t *code, size_t room,
			 const struct stub_loop *loop)
{
	const size_t per_stub = loop->joined ? COUNTERS : 1;
	struct bctr_incr incrs[COUNTERS];
	size_t length = 0;

	for (size_t i = 0; i < COUNTERS; i++)
		incrs[i] = (struct bctr_incr){ .id = loop->counters.ids[i],
					       .value = 1 };
	for (size_t i = 0; i < COUNTERS; i += per_stub)
		length += loop->untested ?
				  emit_untested(code + length, incrs[i].id) :
				  (size_t)bench_check(bctr_emit_add(
					  code + length, room - length,
					  &loop->site, &incrs[i], per_stub,
					  NULL));
	return length;
}

/* It counts down in rdi, its argument, on a thread that it has attached. */
static void emit_loop(uint8_t *code, const struct stub_loop *loop)
{
	static const uint8_t repeat[] = {
		0x48, 0x83, 0xef, 0x01, /* sub rdi, 1 */
		0x0f, 0x85, /* jnz rel32 */
	};
	uint8_t *top = code + LOOP_ALIGN, *end;
	int32_t back;

	memset(code, NOP, LOOP_ALIGN);
	bench_check(bctr_emit_load_base(code, LOOP_ALIGN, NULL, X86_RSI, NULL));

	end = top + emit_round(top, CODE_SIZE / 2, loop);
	end = mempcpy(end, repeat, sizeof(repeat));
	back = (int32_t)(top - (end + sizeof(back)));
	end = mempcpy(end, &back, sizeof(back));
	*end = RET;
}

static void setup_loop(void *state)
{
	struct stub_loop *loop = state;
	void *code = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		bench_die("cannot map code: %s", strerror(errno));
	register_counters(&loop->counters);
	loop->site.size = sizeof(loop->site);
	emit_loop(code, loop);
	if (mprotect(code, CODE_SIZE, PROT_READ | PROT_EXEC))
		bench_die("cannot make code executable: %s", strerror(errno));
	loop->code = (void (*)(uint64_t))code;
}

static void run_loop(void *state, uint64_t rounds)
{
	const struct stub_loop *loop = state;

	loop->code(rounds);
}

static struct stub_loop base_loop = {
	.counters.group = "stub_base",
	.site.base = BCTR_BASE_REG,
	.site.base_reg = X86_RSI,
	.site.flags = BCTR_SITE_FLAGS_DEAD,
};

const struct bench_case stub_base = {
	.name = "stub, base in a register",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &base_loop,
};

static struct stub_loop attached_loop = {
	.counters.group = "stub_attached",
	.site.free_regs = 1u << X86_RAX,
	.site.flags = BCTR_SITE_FLAGS_DEAD | BCTR_SITE_ATTACHED,
};

const struct bench_case stub_attached = {
	.name = "stub, TLS, attached",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &attached_loop,
};

static struct stub_loop tls_loop = {
	.counters.group = "stub_tls",
	.site.free_regs = 1u << X86_RAX,
	.site.flags = BCTR_SITE_FLAGS_DEAD,
};

const struct bench_case stub_tls = {
	.name = "stub, TLS, free reg, dead flags",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &tls_loop,
};

static struct stub_loop tls_live_flags_loop = {
	.counters.group = "stub_tls_live_flags",
	.site.free_regs = 1u << X86_RAX,
};

const struct bench_case stub_tls_live_flags = {
	.name = "stub, TLS, free reg, live flags",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &tls_live_flags_loop,
};

static struct stub_loop untested_loop = {
	.counters.group = "untested_preserving",
	.untested = true,
};

const struct bench_case untested_preserving = {
	.name = "0.1.0's stub, preserves everything",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &untested_loop,
};

static struct stub_loop preserving_loop = {
	.counters.group = "stub_preserving",
};

const struct bench_case stub_preserving = {
	.name = "stub, preserves everything",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &preserving_loop,
};

static struct stub_loop preserving_joined_loop = {
	.counters.group = "stub_preserving_joined",
	.joined = true,
};

const struct bench_case stub_preserving_joined = {
	.name = "  the same, 8 counters in one stub",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &preserving_joined_loop,
};
