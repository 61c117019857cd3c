// SPDX-License-Identifier: MIT
/* Stubs as functions, in hosts that take no care of threads or signals. */
#include "tests/support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/time.h>

#define THREADS 4
#define CALLS_EACH 8000000
#define SIZES_EACH 500000
#define TICKS 2000
/* 8 to 11, which a callee may change on every target. */
#define FREE_REGS 0xf00

#if defined(__x86_64__)
static const uint8_t return_code[] = { 0xc3 };
#define ARGUMENT_REG 7
#elif defined(__aarch64__)
static const uint32_t return_code[] = { 0xd65f03c0 };
#define ARGUMENT_REG 0
#else
static const uint32_t return_code[] = { 0x81c3e008, 0x01000000 };
#define ARGUMENT_REG 8
#endif

static const struct bctr_site sites[] = {
	{ .size = sizeof(struct bctr_site) },
	{ .size = sizeof(struct bctr_site),
	  .free_regs = FREE_REGS,
	  .flags = BCTR_SITE_FLAGS_DEAD },
	{ .size = sizeof(struct bctr_site),
	  .free_regs = FREE_REGS,
	  .flags = BCTR_SITE_KEEP_SP },
};

static void (*stub)(void);
static pthread_barrier_t all_started;

/* Returns false on a processor without stubs. */
static bool install_stub(const void *bytes, int length)
{
	size_t size = length + sizeof(return_code);
	char *code;

	if (length == -ENOTSUP) {
		report_skip("there are no stubs for this processor");
		return false;
	}
	ck_assert_msg(length > 0, "%s", bctr_last_error());
	code = mmap(NULL, size, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ck_assert_ptr_ne(code, MAP_FAILED);
	memcpy(code, bytes, length);
	memcpy(code + length, return_code, sizeof(return_code));
	assert_ok(mprotect(code, size, PROT_READ | PROT_EXEC));
	bctr_flush_icache(code, size);
	stub = (void (*)(void))code;
	return true;
}

static bool make_stub(const struct bctr_site *site,
		      const struct bctr_incr *incr, size_t n)
{
	static uint8_t bytes[BCTR_MAX_INCRS * 256];

	return install_stub(bytes, bctr_emit_add(bytes, sizeof(bytes), site,
						 incr, n, NULL));
}

static void assert_exact(uint64_t total)
{
	const struct bctr_counter *counter;
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	counter = must_find(snapshot, "g", "n");
	ck_assert_uint_eq(counter->total, total);
	ck_assert_uint_eq(counter->flags & BCTR_COUNTER_INEXACT, 0);
	bctr_snapshot_free(snapshot);
}

static void *work_in_pool(void *unused)
{
	pthread_barrier_wait(&all_started);
	for (int i = 0; i < CALLS_EACH; i++)
		stub();
	return NULL;
}

START_TEST(pool_threads_that_never_attach_are_exact)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };
	pthread_t pool[THREADS];

	if (!make_stub(&sites[_i], &incr, 1))
		return;
	pthread_barrier_init(&all_started, NULL, THREADS);
	for (int i = 0; i < THREADS; i++)
		pool[i] = start_thread(work_in_pool, NULL);
	for (int i = 0; i < THREADS; i++)
		join_thread(pool[i]);
	assert_exact((uint64_t)THREADS * CALLS_EACH);
}
END_TEST

static void *add_sizes_in_pool(void *unused)
{
	pthread_barrier_wait(&all_started);
	for (int i = 0; i < SIZES_EACH; i++)
		((void (*)(uint64_t))stub)(1000);
	return NULL;
}

/* The stub attaches no thread, so all contend for the bucket and the sum. */
START_TEST(a_sum_is_exact_without_blocks)
{
	BCTR_SIZED(bctr_site, site, .free_regs = FREE_REGS | 1 << 1,
		   .flags = BCTR_SITE_KEEP_SP | BCTR_SITE_FLAGS_DEAD);
	const struct bctr_incr amount = { .value = 1 + 2 * _i };
	const uint64_t count = amount.value * THREADS * SIZES_EACH;
	struct bctr_histogram sizes;
	pthread_t pool[THREADS];
	uint8_t bytes[1024];

	assert_ok(bctr_histogram_register("g", "sizes", &sizes));
	if (!install_stub(bytes, bctr_emit_histogram_add(
					 bytes, sizeof(bytes), &site, &sizes,
					 ARGUMENT_REG, &amount, NULL)))
		return;
	pthread_barrier_init(&all_started, NULL, THREADS);
	for (int i = 0; i < THREADS; i++)
		pool[i] = start_thread(add_sizes_in_pool, NULL);
	for (int i = 0; i < THREADS; i++)
		join_thread(pool[i]);
	ck_assert_uint_eq(bctr_read(bctr_histogram_id(&sizes, 1000)), count);
	ck_assert_uint_eq(bctr_read(sizes.cells.first + sizes.cells.n),
			  1000 * count);
}
END_TEST

static atomic_uint ticks;

static void tick(int number)
{
	stub();
	ticks++;
}

START_TEST(a_handler_may_bump_the_counter_that_a_stub_is_bumping)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };
	const struct itimerval often = { { 0, 100 }, { 0, 100 } };
	uint64_t calls = 0;

#ifndef __x86_64__
	if (!(sites[_i].flags & BCTR_SITE_KEEP_SP)) {
		report_skip("on this processor, a handler can split an add");
		return;
	}
#endif
	if (!make_stub(&sites[_i], &incr, 1))
		return;
	set_handler(SIGALRM, tick);
	assert_ok(setitimer(ITIMER_REAL, &often, NULL));
	for (; ticks < TICKS; calls++)
		stub();
	set_handler(SIGALRM, SIG_IGN);
	assert_exact(calls + ticks);
}
END_TEST

START_TEST(a_first_count_may_be_in_a_handler_and_keeps_errno)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };

	if (!make_stub(NULL, &incr, 1))
		return;
	set_handler(SIGUSR1, tick);
	errno = EDOM;
	raise(SIGUSR1);
	ck_assert_int_eq(errno, EDOM);
	ck_assert_uint_eq(count_live_threads(), 1);
	assert_exact(1);
}
END_TEST

/* Its branches span megabytes. The second call takes the other arm. */
START_TEST(the_longest_stub_reaches_over_its_arms)
{
	static struct bctr_incr incrs[BCTR_MAX_INCRS];
	const struct bctr_incr longest = { must_register("g", "n"),
					   .flags = BCTR_INCR_PATCH_ID |
						    BCTR_INCR_PATCH_VALUE64,
					   .value = 3 };

	for (size_t i = 0; i < BCTR_MAX_INCRS; i++)
		incrs[i] = longest;
	if (!make_stub(NULL, incrs, BCTR_MAX_INCRS))
		return;
	stub();
	stub();
	assert_exact(UINT64_C(6) * BCTR_MAX_INCRS);
}
END_TEST

#ifdef __aarch64__
#define MAX_SVE_BYTES 256

/* The machine of the random trials has only the half that NEON shares. */
START_TEST(a_first_count_keeps_sve_registers)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };
	uint8_t before[2][MAX_SVE_BYTES], after[2][MAX_SVE_BYTES];
	uint64_t random = 1;

	if (!(getauxval(AT_HWCAP) & HWCAP_SVE)) {
		report_skip("this processor has no SVE");
		return;
	}
	for (size_t i = 0; i < sizeof(before); i++)
		before[i / MAX_SVE_BYTES][i % MAX_SVE_BYTES] =
			next_random(&random);
	memcpy(after, before, sizeof(after));
	make_stub(NULL, &incr, 1);
	__asm__ volatile(".arch_extension sve\n\t"
			 "ldr z0, [%0]\n\t"
			 "ldr p0, [%1]\n\t"
			 "blr %2\n\t"
			 "str z0, [%0]\n\t"
			 "str p0, [%1]"
			 :
			 : "r"(after[0]), "r"(after[1]), "r"(stub)
			 : "v0", "x30", "memory");
	ck_assert_mem_eq(after, before, sizeof(after));
	assert_exact(1);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, pool_threads_that_never_attach_are_exact, 0,
			    ARRAY_SIZE(sites));
	tcase_add_loop_test(tests, a_sum_is_exact_without_blocks, 0, 2);
	tcase_add_loop_test(
		tests, a_handler_may_bump_the_counter_that_a_stub_is_bumping, 0,
		ARRAY_SIZE(sites));
	tcase_add_test(tests,
		       a_first_count_may_be_in_a_handler_and_keeps_errno);
	tcase_add_test(tests, the_longest_stub_reaches_over_its_arms);
#ifdef __aarch64__
	tcase_add_test(tests, a_first_count_keeps_sve_registers);
#endif
}
