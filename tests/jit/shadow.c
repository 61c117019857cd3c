// SPDX-License-Identifier: MIT
/* Each way for a run to end, under a shadow stack and with landing pads. */
#include "tests/jit/harness.h"
#include "tests/jit/shadow_model.h"

#include <benchctr/safepoint.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NO_SHADOW_STACK 77
#define STACK_SIZE (64 * 600)

enum helper {
	NO_HELPER,
	RETURN,
	CANCEL,
	CANCEL_AT_SAFEPOINT,
	CANCEL_AFTER_SIGNAL,
	NEST
};

/* Recurses r2 deep, calls helper memory[0], and spins if memory[1] says so. */
static const struct bytecode descent = BYTECODE(
	INSN(JMP | JEQ | K, R2, 0, 3, 0), INSN(ALU64 | SUB | K, R2, 0, 0, 1),
	INSN(JMP | CALL, 0, CALL_LOCAL, 0, -3), EXIT_INSN,
	INSN(LDX | MEM | DW, R6, R1, 0, 0), INSN(LDX | MEM | DW, R7, R1, 8, 0),
	INSN(JMP | CALL | X, R6, 0, 0, 0), INSN(JMP | JNE | K, R7, 0, -1, 0),
	EXIT_INSN);

static const struct ending {
	uint64_t depth, helper, spins;
	int status;
} endings[] = {
	{ 3, CANCEL, true, -ECANCELED },
	/* These leave 255 entries, which is one incssp, and 256. */
	{ 253, NO_HELPER, false, -EFAULT },
	{ 254, NO_HELPER, false, -EFAULT },
	{ MODEL_DEPTH, RETURN, false, 0 },
	{ UINT64_MAX, RETURN, false, -EOVERFLOW },
	{ 0, CANCEL_AT_SAFEPOINT, false, -ECANCELED },
	{ 3, CANCEL_AFTER_SIGNAL, true, -ECANCELED },
	{ 3, NEST, false, -ECANCELED },
};

static struct bctr_program *program, *by_pointer;
static volatile sig_atomic_t handled;

static bool ends_so(const struct ending *ending)
{
	uint64_t memory[] = { ending->helper, ending->spins };

	return bctr_jit_run(program, memory, ending->depth, NULL) ==
	       ending->status;
}

static uint64_t do_nothing(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			   uint64_t e)
{
	return 0;
}

static uint64_t cancel(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
		       uint64_t e)
{
	return bctr_thread_cancel(gettid());
}

static void handle(int signal)
{
	handled = 1;
}

static uint64_t raise_signal(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			     uint64_t e)
{
	raise(SIGUSR1);
	return handled && bctr_thread_cancel(gettid());
}

/* One inner run fails, and the cancel of the next ends the outer run too. */
static uint64_t nest(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e)
{
	if (!ends_so(&(struct ending){ 5, NO_HELPER, false, -EFAULT }) ||
	    !ends_so(&(struct ending){ 5, CANCEL, true, -ECANCELED }))
		_exit(EXIT_FAILURE);
	return 0;
}

static void load(void)
{
	static const struct bctr_helper helpers[] = {
		{ .fn = do_nothing, .number = RETURN },
		{ .fn = cancel, .number = CANCEL },
		{ .fn = cancel,
		  .number = CANCEL_AT_SAFEPOINT,
		  .flags = BCTR_HELPER_SAFEPOINT },
		{ .fn = raise_signal, .number = CANCEL_AFTER_SIGNAL },
		{ .fn = nest, .number = NEST, .flags = BCTR_HELPER_SAFEPOINT },
	};
	BCTR_SIZED(bctr_jit_options, options, .helpers = helpers,
		   .n_helpers = ARRAY_SIZE(helpers), .stack_size = STACK_SIZE);
	struct object object;

	signal(SIGUSR1, handle);
	assert_ok(try_load(&descent, &options, &program));
	if (!read_object(&object, "tests/jit/bpf/endless", 0))
		return;
	options.entry = "fib_90_by_pointer";
	options.stack_size = 1024;
	assert_ok(bctr_jit_load_elf(object.bytes, object.size, &options,
				    &by_pointer));
	free(object.bytes);
}

/* Each run but the first takes over the stack of one that has ended. */
static int end_in_every_way(void)
{
	uint64_t memory[2] = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!ends_so(&endings[i]))
			return 1 + (int)i;
	return by_pointer &&
	       bctr_jit_run(by_pointer, memory, 0, NULL) != -EOVERFLOW;
}

START_TEST(runs_end_in_the_model)
{
	if (is_slow()) {
		report_skip("this build is too slow to single-step");
		return;
	}
	load();
	run_in_model(end_in_every_way);
}
END_TEST

/* Inlined, as no call can return that was made before it. */
static inline __attribute__((always_inline)) bool enable_shadow_stack(void)
{
#if defined(__x86_64__)
	long result = SYS_arch_prctl; /* ARCH_SHSTK_ENABLE, ARCH_SHSTK_SHSTK */

	__asm__ volatile("syscall"
			 : "+a"(result)
			 : "D"(0x5001L), "S"(1L)
			 : "rcx", "r11", "memory");
	return !result;
#elif defined(__aarch64__)
	long result; /* PR_SET_SHADOW_STACK_STATUS, PR_SHADOW_STACK_ENABLE */

	__asm__ volatile("mov x0, 75; mov x1, 1; mov x2, 0; mov x3, 0\n"
			 "mov x4, 0; mov x8, %1; svc 0; mov %0, x0"
			 : "=r"(result)
			 : "i"(SYS_prctl)
			 : "x0", "x1", "x2", "x3", "x4", "x8", "memory");
	return !result;
#else
	return false;
#endif
}

START_TEST(runs_end_on_a_real_shadow_stack)
{
	pid_t child;
	int status;

	load();
	child = fork();
	if (!child)
		_exit(enable_shadow_stack() ? end_in_every_way() :
					      NO_SHADOW_STACK);
	status = wait_for_exit(child);
	if (status == NO_SHADOW_STACK)
		report_skip("this processor or kernel has no shadow stacks");
	else
		ck_assert_int_eq(status, 0);
}
END_TEST

#ifdef __aarch64__
/* The other suites show that the pads are there, if this shows they matter. */
START_TEST(a_call_past_a_landing_pad_faults)
{
	const struct bctr_program_info *info;

	if (!(getauxval(AT_HWCAP2) & HWCAP2_BTI)) {
		report_skip("this processor has no BTI");
		raise(SIGILL);
	}
	load();
	info = bctr_jit_info(program);
	((void (*)(void))((const char *)info->code + 8))();
}
END_TEST
#endif

void add_tests(TCase *tests)
{
	tcase_add_test(tests, runs_end_in_the_model);
	tcase_add_test(tests, runs_end_on_a_real_shadow_stack);
#ifdef __aarch64__
	tcase_add_test_raise_signal(tests, a_call_past_a_landing_pad_faults,
				    SIGILL);
#endif
}
