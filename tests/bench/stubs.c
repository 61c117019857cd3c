// SPDX-License-Identifier: MIT
/* Counting from generated code: a loop whose body is the library's stubs. */
#include "tests/bench/increments.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define CODE_SIZE 4096
#define LOOP_ALIGN 64

/* The loop counts down in rdi, its argument. */
enum {
	RAX = 0,
	RSI = 6
};

#define NOP 0x90
#define RET 0xc3

struct stub_loop {
	struct counters counters;
	struct bctr_site site;
	bool joined; /* one stub for the whole round, not one for each counter
		      */
	void (*code)(uint64_t rounds);
};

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
		length += bench_check(bctr_emit_add(code + length,
						    room - length, &loop->site,
						    &incrs[i], per_stub, NULL));
	return length;
}

static void emit_loop(uint8_t *code, const struct stub_loop *loop)
{
	static const uint8_t repeat[] = {
		0x48, 0x83, 0xef, 0x01, /* sub rdi, 1 */
		0x0f, 0x85, /* jnz rel32 */
	};
	uint8_t *top = code + LOOP_ALIGN, *end;
	int32_t back;

	memset(code, NOP, LOOP_ALIGN);
	if (loop->site.base == BCTR_BASE_REG)
		bench_check(bctr_emit_load_base(code, LOOP_ALIGN, NULL,
						loop->site.base_reg, NULL));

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
	.site.base_reg = RSI,
	.site.flags = BCTR_SITE_FLAGS_DEAD,
};

const struct bench_case stub_base = {
	.name = "stub, base in a register",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &base_loop,
};

static struct stub_loop tls_loop = {
	.counters.group = "stub_tls",
	.site.free_regs = 1u << RAX,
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
	.site.free_regs = 1u << RAX,
};

const struct bench_case stub_tls_live_flags = {
	.name = "stub, TLS, free reg, live flags",
	.setup = setup_loop,
	.run = run_loop,
	.verify = verify_counters,
	.state = &tls_live_flags_loop,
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
