// SPDX-License-Identifier: MIT
/* A forked child keeps names, ids and code, and counts from zero. */
#include "lib/base/text_stream.h"
#include "tests/support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define OUT "out.json"
#define CODE_BYTES 4096

/* What the parent prepares for its child. */
static bctr_id words;
static uint64_t *parent_base;
static uint64_t parent_fingerprint;
static void (*stub)(void);
static struct bctr_baseline *running, *paused;
static struct bctr_window *window;

static sem_t counted;
static atomic_bool stopping;

/*
 * LeakSanitizer would miss the parent's other threads at exit(), and report
 * what only their stacks point to.
 */
static void run_child_without_exit_handlers(void (*run)(void))
{
	pid_t child = fork();

	if (child == 0) {
		run();
		_exit(EXIT_SUCCESS);
	}
	ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
}

static void count_in_parent(void)
{
	words = must_register("gc", "words");
	bctr_add(words, 1000);
}

static void count_in_child(void)
{
	bctr_add(words, 5);
}

static void *count_one_word(void *unused)
{
	bctr_inc(words);
	return NULL;
}

static void *count_and_linger(void *unused)
{
	bctr_inc(words);
	sem_post(&counted);
	while (!stopping)
		usleep(1000);
	return NULL;
}

static void expect_a_fresh_start(void)
{
	ck_assert_uint_eq(bctr_read(words), 0);
	ck_assert_uint_eq(must_register("gc", "words"), words);
	ck_assert_uint_eq(bctr_fingerprint(), parent_fingerprint);
	ck_assert_ptr_eq(bctr_base(), parent_base);

	bctr_add_at(parent_base, words, 5);
	ck_assert_uint_eq(bctr_read(words), 5);
	ck_assert_uint_eq(thread_share(getpid(), "gc", "words"), 5);
	ck_assert_uint_eq(count_live_threads(), 1);
	ck_assert_uint_eq(must_register("gc", "new_in_child"), words + 1);
}

START_TEST(a_child_counts_from_zero)
{
	pthread_t live;

	/* The parent has threads of each kind: folded, exited and alive. */
	count_in_parent();
	for (int i = 0; i < 100; i++)
		run_thread(count_one_word, NULL);
	sem_init(&counted, 0, 0);
	live = start_thread(count_and_linger, NULL);
	wait_for_post(&counted);
	parent_base = bctr_base();
	parent_fingerprint = bctr_fingerprint();

	run_child_without_exit_handlers(expect_a_fresh_start);
	ck_assert_uint_eq(bctr_read(words), 1101);
	ck_assert_uint_eq(bctr_fingerprint(), parent_fingerprint);
	stopping = true;
	join_thread(live);
}
END_TEST

static void expect_zero_then_count(void)
{
	ck_assert_uint_eq(bctr_read(words), 0);
	count_in_child();
	ck_assert_uint_eq(bctr_read(words), 5);
}

static void count_and_fork_again(void)
{
	expect_zero_then_count();
	run_child(expect_zero_then_count);
	ck_assert_uint_eq(bctr_read(words), 5);
}

START_TEST(so_does_a_grandchild)
{
	count_in_parent();
	run_child(count_and_fork_again);
}
END_TEST

static void *fork_unattached(void *unused)
{
	run_child_without_exit_handlers(expect_zero_then_count);
	return NULL;
}

START_TEST(a_thread_that_never_counted_may_fork)
{
	count_in_parent();
	run_thread(fork_unattached, NULL);
	ck_assert_uint_eq(bctr_read(words), 1000);
}
END_TEST

/* Makes `stub` a function that adds 3 words. False if there are no stubs. */
static bool emit_stub(void)
{
#if defined(__x86_64__)
	static const uint8_t return_code[] = { 0xc3 }; /* ret */
#elif defined(__sparc__)
	static const uint32_t return_code[] = { 0x81c3e008, /* retl */
						0x01000000 }; /* nop */
#else
	static const uint32_t return_code[] = { 0xd65f03c0 }; /* AArch64 ret */
#endif
	struct bctr_incr incr = { .id = words, .value = 3 };
	char *code = mmap(NULL, CODE_BYTES, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int length = bctr_emit_add(code, CODE_BYTES, NULL, &incr, 1, NULL);

	if (length == -ENOTSUP) {
		report_skip("no stubs for this processor");
		return false;
	}
	ck_assert_int_gt(length, 0);
	memcpy(code + length, return_code, sizeof(return_code));
	__builtin___clear_cache(code, code + CODE_BYTES);
#if defined(__sparc__)
	/* There the builtin emits nothing. */
	for (int i = 0; i < CODE_BYTES; i += 8)
		__asm__ __volatile__("flush %0" : : "r"(code + i) : "memory");
#endif
	ck_assert_int_eq(mprotect(code, CODE_BYTES, PROT_READ | PROT_EXEC), 0);
	stub = (void (*)(void))code;
	return true;
}

static void *run_stub_unattached(void *unused)
{
	stub();
	return NULL;
}

static void expect_the_stub_to_count(void)
{
	struct bctr_snapshot *snapshot;
	const struct bctr_counter *counter;

	stub();
	stub();
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	counter = must_find(snapshot, "gc", "words");
	ck_assert_uint_eq(counter->total, 6);
	ck_assert_uint_eq(counter->static_count, 3);
	ck_assert_uint_eq(counter->flags, 0);
	bctr_snapshot_free(snapshot);
}

START_TEST(a_child_runs_its_parents_stubs)
{
	count_in_parent();
	if (!emit_stub())
		return;
	stub();
	/* The fallback block must be cleared too. */
	run_thread(run_stub_unattached, NULL);
	ck_assert_uint_eq(bctr_read(words), 1006);

	run_child(expect_the_stub_to_count);
	ck_assert_uint_eq(bctr_read(words), 1006);
}
END_TEST

static uint64_t words_since(const struct bctr_baseline *baseline)
{
	struct bctr_snapshot *snapshot;
	uint64_t delta;

	assert_ok(bctr_baseline_snapshot(baseline, &snapshot));
	delta = must_find(snapshot, "gc", "words")->delta;
	bctr_snapshot_free(snapshot);
	return delta;
}

static void expect_cleared_baselines(void)
{
	struct bctr_snapshot *snapshot;

	count_in_child();
	ck_assert_uint_eq(words_since(running), 5);
	ck_assert_uint_eq(words_since(paused), 0);
	assert_ok(bctr_baseline_resume(paused));
	count_in_child();
	ck_assert_uint_eq(words_since(paused), 5);

	assert_ok(bctr_window_end(window, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "gc", "words")->delta, 10);
	bctr_snapshot_free(snapshot);
}

START_TEST(baselines_and_windows_start_over_in_a_child)
{
	count_in_parent();
	assert_ok(bctr_baseline_new(NULL, &running));
	assert_ok(bctr_baseline_new(NULL, &paused));
	assert_ok(bctr_window_begin("across", &window));
	bctr_add(words, 200);
	assert_ok(bctr_baseline_pause(paused));

	run_child(expect_cleared_baselines);
	ck_assert_uint_eq(words_since(running), 200);
	ck_assert_uint_eq(words_since(paused), 200);
}
END_TEST

static void try_every_trigger(void)
{
	count_in_child();
	assert_ok(bctr_window_begin("child", &window));
	assert_ok(bctr_window_end(window, NULL));
	/* A signal to the process group must not kill a child that is quiet. */
	raise(SIGUSR1);
	assert_ok(dump_now());
}

START_TEST(a_child_writes_only_a_last_dump_by_default)
{
	if (skip_threads_after_fork())
		return;
	count_in_parent();
	start_dumper(.output = OUT, .signal = SIGUSR1);
	let_dumpers_settle();
	run_child(try_every_trigger);

	/* Nor did its triggers reach the parent's dumper. */
	assert_ok(bctr_dumper_stop_all());
	ck_assert_uint_eq(count_dumps(OUT), 2);
	assert_reason(nth_dump(OUT, 1), "exit");
	assert_dumped(nth_dump(OUT, 1), "words", 5, 5);
	assert_dumped(last_dump(OUT), "words", 1000, 1000);
}
END_TEST

static void count_and_signal(void)
{
	count_in_child();
	raise(SIGUSR1);
	assert_ok(bctr_dump_flush());
}

static struct bctr_snapshot *before_fork;
static char parent_process[64];

static void compare_identifiers(void)
{
	struct bctr_snapshot *own;

	assert_ok(bctr_snapshot_take(NULL, &own));
	ck_assert_str_ne(bctr_snapshot_get_info(own)->process, parent_process);
	ck_assert_str_eq(bctr_snapshot_get_info(before_fork)->process,
			 parent_process);
	bctr_snapshot_free(own);
}

START_TEST(a_child_has_an_identifier_of_its_own)
{
	assert_ok(bctr_snapshot_take(NULL, &before_fork));
	snprintf(parent_process, sizeof(parent_process), "%s",
		 bctr_snapshot_get_info(before_fork)->process);
	run_child(compare_identifiers);
	bctr_snapshot_free(before_fork);
}
END_TEST

START_TEST(a_child_dumps_to_a_path_with_its_pid)
{
	const char *path;
	pid_t child;

	if (skip_threads_after_fork())
		return;
	count_in_parent();
	start_dumper(.output = "run-%p.json", .signal = SIGUSR1);
	assert_ok(dump_now());
	child = run_child(count_and_signal);

	path = path_with_pid("run-", child);
	ck_assert_uint_eq(count_dumps(path), 2);
	ck_assert_int_eq(json_number(nth_dump(path, 1), "pid"), child);
	ck_assert_uint_eq(json_number(nth_dump(path, 1), "seq"), 1);
	assert_reason(nth_dump(path, 1), "signal");
	assert_dumped(nth_dump(path, 1), "words", 5, 5);
	assert_reason(nth_dump(path, 2), "exit");
	ck_assert_uint_eq(count_dumps(path_with_pid("run-", getpid())), 1);
}
END_TEST

START_TEST(children_share_an_output_when_told_to)
{
	if (skip_threads_after_fork())
		return;
	count_in_parent();
	start_dumper(.output = OUT, .flags = BCTR_DUMP_CHILDREN);
	start_dumper(.output = "out.csv", .flags = BCTR_DUMP_CHILDREN);
	let_dumpers_settle();
	for (int i = 1; i <= 3; i++) {
		pid_t child = run_child(count_in_child);

		ck_assert_int_eq(json_number(nth_dump(OUT, i), "pid"), child);
		assert_dumped(nth_dump(OUT, i), "words", 5, 5);
	}
	assert_ok(dump_now());
	assert_dumped(nth_dump(OUT, 4), "words", 1000, 1000);
	ck_assert_uint_eq(count_matches(read_file("out.csv"), "seq,"), 1);
}
END_TEST

static void wait_for_own_timer(void)
{
	BCTR_COUNT("gc", "words", 1);
	wait_for_text(path_with_pid("run-", getpid()), "\"interval\"", 2);
	assert_ok(bctr_dumper_stop_all());
}

START_TEST(a_childs_timer_runs)
{
	if (skip_threads_after_fork() || skip_fork_beside_malloc())
		return;
	start_dumper(.output = "run-%p.json", .interval_ns = 10 * NS_PER_MS);
	run_child_without_exit_handlers(wait_for_own_timer);
}
END_TEST

static void use_what_the_dump_was_using(void)
{
	expect_zero_then_count();
	/* The call that was under way belongs to a thread that is gone. */
	assert_ok(bctr_gauge_unregister("test", "hold"));
	bctr_snapshot_free(snapshot_by_thread());
	assert_ok(dump_now());
	assert_ok(bctr_dumper_stop_all());
}

START_TEST(fork_in_the_middle_of_a_dump)
{
	if (skip_threads_after_fork())
		return;
	count_in_parent();
	start_dumper(.output = OUT);
	hold_a_dump();
	run_child_without_exit_handlers(use_what_the_dump_was_using);
	release_the_dump();

	assert_ok(bctr_dump_flush());
	ck_assert_uint_eq(count_dumps(OUT), 2);
	assert_dumped(last_dump(OUT), "words", 1000, 1000);
}
END_TEST

/* These two leave Check alone, or a child could inherit its lock held. */
static void *keep_registering(void *unused)
{
	for (unsigned int i = 0; !stopping; i++) {
		char name[16];

		snprintf(name, sizeof(name), "%u", i % 2000);
		BCTR_COUNT("churn", name, 1);
	}
	return NULL;
}

static void *keep_starting_threads(void *started)
{
	while (!stopping) {
		run_thread(count_one_word, NULL);
		bctr_read(words);
		++*(uint64_t *)started;
	}
	return NULL;
}

static void fork_under_load(const char *output, void (*run)(void))
{
	pthread_t registrar, starter;
	uint64_t started = 0;

	count_in_parent();
	start_dumper(.output = output, .interval_ns = NS_PER_MS, .filter = "gc",
		     .flags = BCTR_DUMP_THREADS);
	registrar = start_thread(keep_registering, NULL);
	starter = start_thread(keep_starting_threads, &started);
	for (int i = 0; i < 100; i++)
		run_child_without_exit_handlers(run);
	stopping = true;
	join_thread(registrar);
	join_thread(starter);

	assert_ok(bctr_dumper_stop_all());
	ck_assert_uint_eq(bctr_read(words), 1000 + started);
}

static void take_every_lock(void)
{
	expect_zero_then_count();
	bctr_inc(must_register("gc", "new_in_child"));
	ck_assert_uint_eq(count_live_threads(), 1);
}

START_TEST(fork_during_dumps_registration_and_thread_churn)
{
	if (skip_fork_beside_malloc())
		return;
	fork_under_load(OUT, take_every_lock);
	ck_assert_uint_ge(count_dumps(OUT), 1);
}
END_TEST

static void start_threads_and_dump(void)
{
	/* They get the blocks of the parent's threads, which must be clear. */
	for (int i = 0; i < 10; i++)
		run_thread(count_one_word, NULL);
	assert_ok(bctr_dumper_stop_all());
	ck_assert_uint_eq(
		json_number(last_dump(path_with_pid("run-", getpid())),
			    "total"),
		10);
}

START_TEST(children_forked_under_load_start_threads_and_dump)
{
	if (skip_threads_after_fork() || skip_fork_beside_malloc())
		return;
	fork_under_load("run-%p.json", start_threads_and_dump);
}
END_TEST

/* A dump thread's text is on its stack, which a child may unmap or reuse. */
START_TEST(a_childs_exit_leaves_a_half_written_dump_alone)
{
	struct text *text = mmap(NULL, sizeof(*text), PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	FILE *stream = text_open(text);
	pid_t child;

	fputs("half", stream);
	child = fork();
	if (child == 0)
		exit(munmap(text, sizeof(*text)));
	ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
	ck_assert_int_eq(fclose(stream), 0);
	ck_assert_str_eq(text->bytes, "half");
	free(text->bytes);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_child_counts_from_zero);
	tcase_add_test(tests, a_child_has_an_identifier_of_its_own);
	tcase_add_test(tests, so_does_a_grandchild);
	tcase_add_test(tests, a_thread_that_never_counted_may_fork);
	tcase_add_test(tests, a_child_runs_its_parents_stubs);
	tcase_add_test(tests, baselines_and_windows_start_over_in_a_child);
	tcase_add_test(tests, a_child_writes_only_a_last_dump_by_default);
	tcase_add_test(tests, a_child_dumps_to_a_path_with_its_pid);
	tcase_add_test(tests, children_share_an_output_when_told_to);
	tcase_add_test(tests, a_childs_timer_runs);
	tcase_add_test(tests, fork_in_the_middle_of_a_dump);
	tcase_add_test(tests, a_childs_exit_leaves_a_half_written_dump_alone);
	tcase_add_test(tests, fork_during_dumps_registration_and_thread_churn);
	tcase_add_test(tests,
		       children_forked_under_load_start_threads_and_dump);
}
