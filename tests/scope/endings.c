// SPDX-License-Identifier: MIT
/* Scopes across a fork, and after a kill. */
#include "tests/scope/shares.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUT "out.json"

static struct bctr_scope *inherited;
static bctr_id exits;

static void count_in_child(void)
{
	ck_assert_uint_eq(bctr_read(exits), 0);
	bctr_add(exits, 2);
	ck_assert_uint_eq(bctr_read(exits), 2);
	ck_assert_ptr_null(share_of(now(), "gone"));
	assert_adds_up(now(), "exits", 2);
	assert_ok(bctr_scope_release(inherited));
	come_and_go("in the child", 30);
	ck_assert_uint_eq(total_in(share_of(now(), "inherited"), "exits", NULL),
			  2);
	assert_adds_up(now(), "exits", 32);
}

START_TEST(a_child_has_the_live_scopes_from_zero)
{
	if (_i && skip_threads_after_fork())
		return;
	if (_i)
		start_dumper(.output = OUT);
	come_and_go("gone", 100);
	inherited = new_scope("inherited");
	bctr_add(exits = counter_in(inherited, "exits"), 5);
	for (int i = 0; i < 2; i++)
		run_child(count_in_child);
	ck_assert_uint_eq(bctr_read(exits), 5);
	ck_assert_uint_eq(count_scopes(now()), 2);
	assert_adds_up(now(), "exits", 105);
}
END_TEST

static bool is_adding_late;

/* As another thread may, between the library's hook and the fork itself. */
static void add_late(void)
{
	if (is_adding_late)
		exits = counter_in(inherited = new_scope("late"), "exits");
}

static void hook_fork_first(void)
{
	pthread_atfork(add_late, NULL, NULL);
}

__attribute__((used, section(".preinit_array"))) static void (*const early)(
	void) = hook_fork_first;

static void count_in_late_scope(void)
{
	bctr_id sum;

	bctr_add(exits, 2);
	assert_adds_up(now(), "exits", 2);
	come_and_go("in the child", 30);
	assert_adds_up(now(), "exits", 32);
	ck_assert_int_eq(bctr_scope_release(inherited), -ESTALE);
	assert_ok(bctr_register("jit", "exits", &sum));
	ck_assert_uint_eq(bctr_read(sum), 32);
}

START_TEST(a_scope_made_during_a_fork_counts_in_the_sum)
{
	if (skip_under_musl("musl does not run .preinit_array"))
		return;
	if (skip_threads_after_fork())
		return;
	start_dumper(.output = OUT);
	if (_i)
		exits = counter_in(new_scope("early"), "exits");
	is_adding_late = true;
	run_child(count_in_late_scope);
}
END_TEST

static int keep(struct bctr_snapshot *snapshot, void *place)
{
	*(struct bctr_snapshot **)place = snapshot;
	return 0;
}

static struct bctr_snapshot *kill_and_read(pid_t child)
{
	struct bctr_snapshot *snapshot = NULL;
	BCTR_SIZED(bctr_outside_options, options, .visit = keep,
		   .arg = &snapshot);

	/* A kill alone could cut a message of Check's in two. */
	kill(child, SIGSTOP);
	ck_assert_int_eq(waitpid(child, NULL, WUNTRACED), child);
	kill(child, SIGKILL);
	ck_assert_int_eq(waitpid(child, NULL, 0), child);
	assert_ok(bctr_outside_stores(OUT, &options));
	ck_assert_ptr_nonnull(snapshot);
	return snapshot;
}

static _Atomic uint64_t *tally;

static void churn_for_ever(void)
{
	uint64_t state = 1, *base;

	come_and_go("before the store", 1000000);
	start_dumper(.output = OUT);
	assert_ok(bctr_block_new("vm", &base));
	bctr_add_at(base, counter_in(new_scope("live"), "exits"), 2000000);
	for (*tally = 3000000;; ++*tally) {
		struct bctr_scope *scope = new_scope("trace");
		struct bctr_family family;

		assert_ok(bctr_scope_family_register(
			scope, "exits", 1 + next_random(&state) % 9, NULL,
			&family));
		bctr_family_add(&family, 0, 1);
		assert_ok(bctr_scope_release(scope));
	}
}

START_TEST(scopes_survive_a_kill_at_any_instant)
{
	struct bctr_snapshot *snapshot;
	pid_t child;

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	child = start_child(churn_for_ever);
	while (*tally < 3000000 + 40 * (uint64_t)_i)
		usleep(50);
	snapshot = kill_and_read(child);
	ck_assert_uint_le(must_find(snapshot, "jit", "exits")->total - *tally,
			  1);
	assert_adds_up(snapshot, "exits",
		       must_find(snapshot, "jit", "exits")->total);
	ck_assert_uint_eq(total_in(share_of(snapshot, "before the store"),
				   "exits", NULL),
			  1000000);
	ck_assert_uint_eq(total_in(share_of(snapshot, "live"), "exits", NULL),
			  2000000);
	bctr_snapshot_free(snapshot);
}
END_TEST

static void exit_now(int number)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler) */
	exit(0);
}

static const char *name_any(uint64_t key, char *label, size_t size, void *arg)
{
	return "any";
}

/* The name is first read inside the lock. */
static void exit_inside_a_call(void)
{
	BCTR_SIZED(bctr_family_options, options, .label = name_any);
	struct bctr_family family;

	start_dumper(.output = OUT);
	assert_ok(bctr_scope_family_register(new_scope("interrupted"), "exits",
					     2, &options, &family));
	bctr_family_add(&family, 1, 5);
	signal(SIGSEGV, exit_now);
	new_scope(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

START_TEST(a_handler_may_exit_inside_a_call)
{
	run_child(exit_inside_a_call);
	ck_assert_ptr_nonnull(strstr(read_file(OUT), "interrupted"));
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_child_has_the_live_scopes_from_zero, 0, 2);
	tcase_add_loop_test(tests, a_scope_made_during_a_fork_counts_in_the_sum,
			    0, 2);
	tcase_add_test(tests, a_handler_may_exit_inside_a_call);
	tcase_add_loop_test(tests, scopes_survive_a_kill_at_any_instant, 0, 30);
}
