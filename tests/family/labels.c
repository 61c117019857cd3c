// SPDX-License-Identifier: MIT
/* Labels that come from callbacks, and callbacks that go away. */
#include "tests/support/support.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct bctr_family family;
static atomic_int calls;

static void register_family(bctr_label_fn label, void *arg)
{
	struct bctr_family_options options = { .size = sizeof(options),
					       .label = label,
					       .label_arg = arg };

	assert_ok(bctr_family_register("g", "f", 8, &options, &family));
}

/* All labels, each followed by '|'. Good until the next call. */
static const char *labels(void)
{
	static char text[4 * BCTR_MAX_NAME];
	struct bctr_snapshot *snapshot;
	const struct bctr_counter *row;
	char *end = text;

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	*end = '\0';
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		end = stpcpy(stpcpy(end, row->label), "|");
	bctr_snapshot_free(snapshot);
	return text;
}

static const char *with_prefix(uint64_t key, char *buf, size_t cap,
			       void *prefix)
{
	calls++;
	snprintf(buf, cap, "%s%lu", (char *)prefix, key);
	return buf;
}

static const char *from_table(uint64_t key, char *buf, size_t cap, void *table)
{
	return ((const char **)table)[key];
}

START_TEST(a_callback_is_asked_once_and_only_for_cells_that_counted)
{
	char prefix[] = "op";

	register_family(with_prefix, prefix);
	bctr_family_add(&family, 3, 1);
	bctr_family_add(&family, 99, 1);
	ck_assert_int_eq(calls, 0);
	ck_assert_str_eq(labels(), "op3|(other)|");
	prefix[0] = 'u';
	bctr_family_add(&family, 5, 1);
	ck_assert_str_eq(labels(), "op3|up5|(other)|");
	ck_assert_int_eq(calls, 2);
}
END_TEST

START_TEST(labels_are_made_printable_and_unique)
{
	const char *table[] = { "a", "a #2", "a", "(other)",
				"5", NULL,   "",  "\x1b[1m\n\xff" };

	register_family(from_table, table);
	for (int i = 0; i <= 8; i++)
		bctr_family_add(&family, i, 1);
	ck_assert_str_eq(labels(),
			 "a|a #2|a #2.2|(other) #3|5|5 #5|6|?[1m??|(other)|");
}
END_TEST

START_TEST(long_labels_are_cut_and_stay_unique)
{
	static char text[2 * BCTR_MAX_NAME];
	const char *table[] = { text, text };

	memset(text, 'x', sizeof(text) - 1);
	register_family(from_table, table);
	bctr_family_add(&family, 0, 1);
	bctr_family_add(&family, 1, 1);
	ck_assert_uint_eq(strcspn(labels(), "|"), BCTR_MAX_NAME);
	ck_assert_uint_eq(count_matches(labels(), "x #1|"), 1);
}
END_TEST

START_TEST(labels_outlive_their_callbacks)
{
	char *first = strdup("first"), *second = strdup("second");

	register_family(with_prefix, first);
	register_family(with_prefix, first);
	register_family(with_prefix, second);
	bctr_family_add(&family, 1, 1);
	assert_ok(bctr_label_release(with_prefix, first));
	free(first);
	bctr_family_add(&family, 2, 1);
	assert_ok(bctr_label_release(with_prefix, second));
	free(second);
	bctr_family_add(&family, 3, 1);
	ck_assert_str_eq(labels(), "first1|second2|3|");
	ck_assert_int_eq(calls, 2);
}
END_TEST

START_TEST(a_snapshot_without_callbacks_still_subtracts)
{
	const struct bctr_snapshot_options quiet = {
		.size = sizeof(quiet), .flags = BCTR_SNAPSHOT_NO_GAUGES
	};
	struct bctr_snapshot *taken, *before, *after;
	char prefix[] = "op";

	register_family(with_prefix, prefix);
	bctr_family_add(&family, 3, 10);
	assert_ok(bctr_snapshot_take(&quiet, &taken));
	assert_ok(bctr_snapshot_copy(taken, &before));
	bctr_snapshot_free(taken);
	ck_assert_int_eq(calls, 0);
	ck_assert_ptr_nonnull(bctr_snapshot_find_cell(before, "g", "f", "3"));
	bctr_family_add(&family, 3, 1);
	assert_ok(bctr_snapshot_take(NULL, &after));
	assert_ok(bctr_snapshot_subtract(after, before));
	ck_assert_uint_eq(
		bctr_snapshot_find_cell(after, "g", "f", "op3")->delta, 1);
	bctr_snapshot_free(before);
	bctr_snapshot_free(after);
}
END_TEST

static const char *reentering(uint64_t key, char *buf, size_t cap, void *arg)
{
	register_family(reentering, arg);
	assert_fails(bctr_label_release(reentering, arg), EDEADLK, "callback");
	ck_assert_str_eq(labels(), "0|");
	return "named";
}

START_TEST(a_callback_may_use_the_library)
{
	register_family(reentering, NULL);
	bctr_family_add(&family, 0, 1);
	ck_assert_str_eq(labels(), "named|");
}
END_TEST

static sem_t entered;
static atomic_bool may_return, has_returned;

/* Only its first call is slow. */
static const char *slow(uint64_t key, char *buf, size_t cap, void *arg)
{
	if (calls++)
		return "named";
	sem_post(&entered);
	while (!may_return)
		usleep(1000);
	usleep(50000);
	has_returned = true;
	return "named";
}

static void *take_labels(void *unused)
{
	labels();
	return NULL;
}

START_TEST(a_release_waits_for_a_call_except_in_a_forked_child)
{
	pthread_t thread;
	pid_t child;

	sem_init(&entered, 0, 0);
	register_family(slow, NULL);
	bctr_family_add(&family, 0, 1);
	thread = start_thread(take_labels, NULL);
	sem_wait(&entered);
	child = fork();
	if (!child)
		_exit(-bctr_label_release(slow, NULL));
	ck_assert_int_eq(wait_for_exit(child), 0);
	may_return = true;
	assert_ok(bctr_label_release(slow, NULL));
	ck_assert(has_returned);
	join_thread(thread);
}
END_TEST

static void *release_slow(void *unused)
{
	assert_ok(bctr_label_release(slow, NULL));
	return NULL;
}

/* Returns once the thread is in the callback. */
static pthread_t start_a_release(void)
{
	pthread_t thread;

	sem_init(&entered, 0, 0);
	register_family(slow, NULL);
	bctr_family_add(&family, 0, 1);
	thread = start_thread(release_slow, NULL);
	sem_wait(&entered);
	return thread;
}

START_TEST(a_release_waits_for_another)
{
	pthread_t thread = start_a_release();

	may_return = true;
	assert_ok(bctr_label_release(slow, NULL));
	ck_assert(has_returned);
	join_thread(thread);
}
END_TEST

START_TEST(a_child_forked_during_a_release_makes_no_call)
{
	pthread_t thread = start_a_release();
	pid_t child = fork();

	if (!child) {
		bctr_family_add(&family, 1, 1);
		labels();
		assert_ok(bctr_label_release(slow, NULL));
		bctr_family_add(&family, 2, 1);
		labels();
		_exit(calls - 1);
	}
	ck_assert_int_eq(wait_for_exit(child), 0);
	may_return = true;
	join_thread(thread);
}
END_TEST

START_TEST(a_release_asks_older_callbacks_first)
{
	const char *older[] = { "old", NULL };
	char newer[] = "new";

	register_family(from_table, older);
	register_family(with_prefix, newer);
	bctr_family_add(&family, 0, 1);
	bctr_family_add(&family, 1, 1);
	assert_ok(bctr_label_release(with_prefix, newer));
	ck_assert_str_eq(labels(), "old|new1|");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_release_waits_for_another);
	tcase_add_test(tests, a_child_forked_during_a_release_makes_no_call);
	tcase_add_test(tests, a_release_asks_older_callbacks_first);
	tcase_add_test(
		tests,
		a_callback_is_asked_once_and_only_for_cells_that_counted);
	tcase_add_test(tests, labels_are_made_printable_and_unique);
	tcase_add_test(tests, long_labels_are_cut_and_stay_unique);
	tcase_add_test(tests, labels_outlive_their_callbacks);
	tcase_add_test(tests, a_snapshot_without_callbacks_still_subtracts);
	tcase_add_test(tests, a_callback_may_use_the_library);
	tcase_add_test(tests,
		       a_release_waits_for_a_call_except_in_a_forked_child);
}
