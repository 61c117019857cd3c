// SPDX-License-Identifier: MIT
/* Scopes across a fork, and after a kill. */
#include "tests/scope/shares.h"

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

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_child_has_the_live_scopes_from_zero, 0, 2);
	tcase_add_loop_test(tests, scopes_survive_a_kill_at_any_instant, 0, 30);
}
