// SPDX-License-Identifier: MIT
/* Counting in signal handlers, and the manners of the library's own handler. */
#include "tests/support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define OUT "out.json"
#define INTERRUPTS 2000
#define BURST 10000

/* No call that the library makes would set this one. */
#define HOSTS_ERRNO EDOM

static volatile sig_atomic_t interrupts;
static bctr_id ticks;

/* Unlike a sending thread, a timer lands anywhere even with one processor. */
static void interrupt_every(suseconds_t microseconds)
{
	struct itimerval timer = { .it_interval.tv_usec = microseconds,
				   .it_value.tv_usec = microseconds };

	ck_assert_int_eq(setitimer(ITIMER_REAL, &timer, NULL), 0);
}

static void count_tick(int number)
{
	bctr_inc(ticks);
	interrupts++;
}

START_TEST(a_handler_counts_exactly_beside_the_code_it_interrupts)
{
	bctr_id rounds = must_register("host", "rounds");
	uint64_t expected = 0;

	ticks = must_register("handler", "ticks");
	assert_ok(bctr_thread_attach());
	set_handler(SIGALRM, count_tick);
	interrupt_every(100);
	for (; interrupts < INTERRUPTS; expected++)
		bctr_inc(rounds);
	interrupt_every(0);

	ck_assert_uint_eq(bctr_read(rounds), expected);
	ck_assert_uint_eq(bctr_read(ticks), interrupts);
}
END_TEST

static char new_names[INTERRUPTS][16];

static void count_under_a_new_name(int number)
{
	if (interrupts == INTERRUPTS)
		return;
	BCTR_COUNT("handler", "ticks", 1);
	BCTR_COUNT("handler", new_names[interrupts], 1);
	interrupts++;
}

static void register_a_name(unsigned int round)
{
	char name[16];

	snprintf(name, sizeof(name), "%u", round % 50000);
	BCTR_COUNT("host", name, 1);
}

static void take_a_snapshot(unsigned int round)
{
	struct bctr_snapshot *snapshot;

	if (bctr_snapshot_take(NULL, &snapshot))
		ck_abort_msg("%s", bctr_last_error());
	bctr_snapshot_free(snapshot);
}

static void allocate(unsigned int round)
{
	/* Too large for the per-thread cache, so malloc takes its lock. */
	void *volatile memory = malloc(2000 + round % 50000);

	free(memory);
}

static void *do_nothing(void *unused)
{
	return NULL;
}

static void (*const interrupted_work[])(unsigned int round) = {
	register_a_name,
	take_a_snapshot,
	allocate,
};

START_TEST(a_handler_may_be_the_first_to_use_a_name)
{
	for (int i = 0; i < INTERRUPTS; i++)
		snprintf(new_names[i], sizeof(new_names[i]), "%d", i);
	/* glibc skips its locks until there has been a second thread. */
	run_thread(do_nothing, NULL);
	assert_ok(bctr_thread_attach());
	set_handler(SIGALRM, count_under_a_new_name);
	interrupt_every(100);
	for (unsigned int round = 0; interrupts < INTERRUPTS; round++)
		interrupted_work[_i](round);
	interrupt_every(0);

	ck_assert_uint_eq(bctr_read(must_register("handler", "ticks")),
			  INTERRUPTS);
	for (int i = 0; i < INTERRUPTS; i++)
		ck_assert_uint_eq(
			bctr_read(must_register("handler", new_names[i])), 1);
}
END_TEST

/* An assertion may itself change errno, so it is read before any. */
#define assert_keeps_errno(statement)                       \
	do {                                                \
		int errno_after;                            \
		errno = HOSTS_ERRNO;                        \
		statement;                                  \
		atomic_signal_fence(memory_order_seq_cst);  \
		errno_after = errno;                        \
		ck_assert_int_eq(errno_after, HOSTS_ERRNO); \
	} while (0)

static void *attach_by_counting(void *unused)
{
	assert_keeps_errno(bctr_inc(ticks));
	return NULL;
}

START_TEST(counting_keeps_errno)
{
	/* A warning that cannot be written makes a system call fail. */
	redirect_to_file(STDERR_FILENO, "/dev/full");
	setenv("BENCHCTR_OUTPUT", OUT, 1);
	setenv("BENCHCTR_CAPACITY", "99999999999999999999999", 1);
	assert_keeps_errno(BCTR_COUNT("handler", "ticks", 1));
	assert_keeps_errno(BCTR_COUNT("", "bad group", 1));

	/* Some of these fold the threads before them. */
	ticks = must_register("handler", "ticks");
	for (int i = 0; i < 200; i++)
		run_thread(attach_by_counting, NULL);
	ck_assert_uint_eq(bctr_read(ticks), 201);
}
END_TEST

/* More wake-ups than a pipe holds, and nobody to take them. */
START_TEST(triggers_never_block_and_keep_errno)
{
	uint64_t start_ns = bctr_now_ns();
	bool was_held;

	start_dumper(.output = OUT, .signal = SIGUSR1);
	hold_a_dump();
	assert_keeps_errno(for (int i = 0; i < 10 * BURST; i++)
				   bctr_dump_request());
	assert_keeps_errno(for (int i = 0; i < BURST; i++) raise(SIGUSR1));
	/* A dumper gives up on the callback that holds it after a second. */
	was_held = bctr_now_ns() - start_ns < 1000000000;
	release_the_dump();

	/* They merged: at most one more dump for each reason. */
	assert_ok(bctr_dump_flush());
	ck_assert_uint_ge(count_dumps(OUT), 2);
	ck_assert_uint_le(count_dumps(OUT), was_held ? 3 : 10 * BURST);
}
END_TEST

static uint64_t sum_of_deltas(const char *json)
{
	uint64_t sum = 0;

	for (const char *at = json; (at = strstr(at, "\"delta\":")); at++)
		sum += strtoull(at + strlen("\"delta\":"), NULL, 10);
	return sum;
}

/* Real-time signals queue up, and the others merge. */
START_TEST(a_burst_of_signals_loses_no_count)
{
	int number = _i ? SIGRTMIN + 1 : SIGUSR1;

	start_dumper(.output = OUT, .signal = number);
	for (int i = 0; i < BURST; i++) {
		BCTR_COUNT("host", "sent", 1);
		kill(getpid(), number);
	}
	wait_for_text(OUT, "\"total\":10000,", 1);
	assert_ok(bctr_dump_flush());

	ck_assert_uint_le(count_dumps(OUT), BURST);
	assert_reason(last_dump(OUT), "signal");
	ck_assert_uint_eq(sum_of_deltas(read_file(OUT)), BURST);
}
END_TEST

static int ends[2];

static void signal_the_parent_then_write(void)
{
	for (int i = 0; i < BURST; i++)
		kill(getppid(), SIGUSR1);
	wait_for_text(OUT, "\n", 1);
	_exit(write(ends[1], "!", 1) == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
}

START_TEST(a_burst_from_outside_does_not_break_the_hosts_read)
{
	pid_t child;
	char byte;

	ck_assert_int_eq(pipe(ends), 0);
	start_dumper(.output = OUT, .signal = SIGUSR1);
	let_dumpers_settle();
	child = start_child(signal_the_parent_then_write);
	close(ends[1]);

	ck_assert_int_eq(read(ends[0], &byte, 1), 1);
	ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
}
END_TEST

static void request_a_dump(int number)
{
	bctr_dump_request();
	interrupts++;
}

START_TEST(a_handler_may_request_dumps_while_dumpers_come_and_go)
{
	size_t dumpers = 0;

	set_handler(SIGALRM, request_a_dump);
	interrupt_every(200);
	for (; interrupts < INTERRUPTS; dumpers++)
		assert_ok(bctr_dumper_stop(start_dumper(.output = OUT)));
	interrupt_every(0);

	ck_assert_uint_ge(count_dumps(OUT), dumpers);
	ck_assert_uint_eq(count_matches(read_file(OUT), "\"exit\""), dumpers);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests,
		       a_handler_counts_exactly_beside_the_code_it_interrupts);
	tcase_add_loop_test(tests, a_handler_may_be_the_first_to_use_a_name, 0,
			    ARRAY_SIZE(interrupted_work));
	tcase_add_test(tests, counting_keeps_errno);
	tcase_add_test(tests, triggers_never_block_and_keep_errno);
	tcase_add_loop_test(tests, a_burst_of_signals_loses_no_count, 0, 2);
	tcase_add_test(tests,
		       a_burst_from_outside_does_not_break_the_hosts_read);
	tcase_add_test(tests,
		       a_handler_may_request_dumps_while_dumpers_come_and_go);
}
