// SPDX-License-Identifier: MIT
/* Reads need nothing of the kernel, and hold up no one: not even a fork. */
#include "tests/support/process.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define THREADS 1000

static bctr_id words;
static atomic_bool stopping;

static void *count_one_word(void *base)
{
	bctr_inc(words);
	if (base)
		*(uint64_t **)base = bctr_base();
	return NULL;
}

static void *keep_reading(void *unused)
{
	for (uint64_t totals[2], last = 0; !stopping; last = totals[1]) {
		bctr_read_all(totals, 2);
		if (totals[1] < last)
			ck_abort_msg("the total dipped");
	}
	return NULL;
}

static bool refuse_system_call(int number)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
	};
	const struct sock_fprog filter = { ARRAY_SIZE(rules), rules };

	return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	       !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static const int optional_calls[] = { SYS_membarrier, SYS_munlock,
				      SYS_prlimit64, SYS_tgkill, SYS_prctl };

START_TEST(a_sandbox_may_refuse_any_call_but_those_for_memory)
{
	pthread_t readers[2];

	words = must_register("gc", "words");
	if (!refuse_system_call(optional_calls[_i])) {
		report_skip("there is no seccomp here");
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		readers[i] = start_thread(keep_reading, NULL);
	for (int i = 0; i < THREADS / 4; i++)
		run_thread(count_one_word, NULL);
	stopping = true;
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		join_thread(readers[i]);
	ck_assert_uint_eq(bctr_read(words), THREADS / 4);
}
END_TEST

static uint64_t *guarded_totals;
static void (*in_the_read)(void);

static void on_fault(int number)
{
	mprotect(guarded_totals, 1, PROT_READ | PROT_WRITE);
	in_the_read();
}

/* Its first store to the totals faults, inside the read section. */
static uint64_t read_with_handler(void (*handler)(void))
{
	guarded_totals =
		mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	in_the_read = handler;
	set_handler(SIGSEGV, on_fault);
	bctr_read_all(guarded_totals, 2);
	return guarded_totals[words];
}

static void assert_ended_threads_are_folded(uint64_t before)
{
	static uint64_t *bases[THREADS];

	for (int i = 0; i < THREADS; i++)
		run_thread(count_one_word, &bases[i]);
	ck_assert_uint_eq(bctr_read(words), before + THREADS);
	assert_blocks_reused(bases, THREADS);
}

static pid_t child;

static void fork_here(void)
{
	child = fork();
}

START_TEST(a_handler_may_fork_inside_a_read)
{
	uint64_t total;

	if (skip_threads_after_fork())
		return;
	words = must_register("gc", "words");
	assert_ended_threads_are_folded(0);
	total = read_with_handler(fork_here);
	if (!child) {
		assert_ended_threads_are_folded(0);
		_exit(0);
	}
	ck_assert_uint_eq(total, THREADS);
	ck_assert_int_eq(wait_for_exit(child), 0);
}
END_TEST

static void let_threads_come_and_go(void)
{
	for (int i = 0; i < 300; i++)
		run_thread(count_one_word, NULL);
	ck_assert_uint_eq(bctr_read(words), THREADS + 300);
}

START_TEST(a_stalled_reader_holds_up_no_one_and_counts_nothing_twice)
{
	words = must_register("gc", "words");
	assert_ended_threads_are_folded(0);
	ck_assert_uint_eq(read_with_handler(let_threads_come_and_go),
			  THREADS + 300);
	assert_ended_threads_are_folded(THREADS + 300);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests,
			    a_sandbox_may_refuse_any_call_but_those_for_memory,
			    0, ARRAY_SIZE(optional_calls));
	tcase_add_test(tests, a_handler_may_fork_inside_a_read);
	tcase_add_test(
		tests,
		a_stalled_reader_holds_up_no_one_and_counts_nothing_twice);
}
