// SPDX-License-Identifier: MIT
/* Registering, counting and reading. */
#include "tests/support/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

START_TEST(same_pair_same_id_in_order)
{
	uint64_t empty = bctr_fingerprint();

	ck_assert_uint_eq(must_register("ab", "c"), 1);
	ck_assert_uint_eq(must_register("a", "bc"), 2);
	ck_assert_uint_eq(must_register("ab", "c"), 1);
	ck_assert_uint_ne(bctr_fingerprint(), empty);
	/* FNV-1a of "ab\0c\0a\0bc\0". Hosts store it with their cached code. */
	ck_assert_uint_eq(bctr_fingerprint(), 0x1379ca26a98138d9);
}
END_TEST

static const struct {
	const char *group, *name, *cause;
} bad_names[] = {
	{ NULL, "n", "the group is NULL" },
	{ "g", NULL, "the name is NULL" },
	{ "", "n", "the group is empty" },
	{ "g", "", "the name is empty" },
	{ "g", "two\nlines", "\"two?lines\" has the control character U+000A" },
	{ "g\x7f", "n", "U+007F" },
	{ "g", "\xc2\x9b", "U+009B" },
	{ "g", "caf\xe9", "not UTF-8 at byte 3" },
	{ "g", "\x80", "not UTF-8" },
	{ "g", "\xc0\xaf", "not UTF-8" },
	{ "g", "\xed\xa0\x80", "not UTF-8" },
	{ "g", "\xf4\x90\x80\x80", "not UTF-8" },
	{ "g", "\xf0\x9f\x98", "not UTF-8" },
};

START_TEST(bad_name_gives_the_sink)
{
	bctr_id id = 9;

	assert_fails(bctr_register(bad_names[_i].group, bad_names[_i].name,
				   &id),
		     EINVAL, bad_names[_i].cause);
	ck_assert_uint_eq(id, 0);
	bctr_inc(id);
	ck_assert_uint_eq(bctr_read(id), 0);
	ck_assert_uint_eq(must_register("g", "caf\xc3\xa9 \xf0\x9f\x98\x80"),
			  1);
}
END_TEST

START_TEST(names_at_their_limits)
{
	static char text[BCTR_MAX_NAME + 2];
	const char *end = text + BCTR_MAX_NAME + 1;
	bctr_id id;

	memset(text, 'x', BCTR_MAX_NAME + 1);
	must_register(end - BCTR_MAX_GROUP, text + 1);
	assert_fails(bctr_register("g", text, &id), ENAMETOOLONG, "4095 bytes");
	assert_fails(bctr_register(end - BCTR_MAX_GROUP - 1, "n", &id),
		     ENAMETOOLONG, "255 bytes");
}
END_TEST

START_TEST(full_registry_loses_nothing)
{
	const uint32_t capacity = _i ? BCTR_MAX_CAPACITY : 3;
	struct bctr_options options = { sizeof(options), .capacity = capacity };
	bctr_id id = 0;

	assert_ok(bctr_init(&options));
	for (uint32_t i = 1; i < capacity; i++) {
		char name[16];

		snprintf(name, sizeof(name), "%u", i);
		if (bctr_register("g", name, &id) || id != i)
			ck_abort_msg("%u: %s", i, bctr_last_error());
	}
	bctr_add(id, 7);
	assert_fails(bctr_register("g", "more", &id), ENOSPC,
		     "registry is full");
	ck_assert_uint_eq(id, 0);
	BCTR_COUNT("g", "more", 1);
	ck_assert_uint_eq(must_register("g", "2"), 2);
	ck_assert_uint_eq(bctr_read(capacity - 1), 7);
}
END_TEST

START_TEST(options_are_read_once)
{
	struct bctr_options options = { sizeof(options), .capacity = 1 };

	assert_fails(bctr_init(&options), EINVAL, "from 2 to 1048576");
	must_register("g", "n");
	options.capacity = 100;
	assert_fails(bctr_init(&options), EBUSY, "before any other use");
	assert_ok(bctr_init(NULL));
	assert_ok(bctr_init(&(struct bctr_options){ 0 }));
}
END_TEST

START_TEST(every_way_to_count)
{
	/* Through pointers, these are the exported copies. */
	void (*volatile add)(bctr_id, uint64_t) = bctr_add;
	void (*volatile inc)(bctr_id) = bctr_inc;
	void (*volatile add_at)(uint64_t *, bctr_id, uint64_t) = bctr_add_at;
	uint64_t *(*volatile get_base)(void) = bctr_base;
	bctr_id id = must_register("g", "n");
	uint64_t totals[4] = { 9, 9, 9, 9 };

	add(id, 10);
	inc(id);
	add_at(get_base(), id, 100);
	bctr_add(id, 1000);
	bctr_inc(id);
	bctr_add_at(bctr_base(), id, UINT64_C(1) << 40);
	BCTR_COUNT("g", "n", 10000);
	bctr_inc(0);
	ck_assert_uint_eq(bctr_read(id), (UINT64_C(1) << 40) + 11112);
	ck_assert_uint_eq(bctr_read_all(totals, 4), 2);
	ck_assert_uint_eq(totals[1], bctr_read(id));
	ck_assert_uint_eq(totals[0] | totals[2] | totals[3], 0);
	ck_assert_uint_eq(bctr_read(2) | bctr_read(UINT32_MAX), 0);

	bctr_add(id, -(UINT64_C(1) << 40) - 11113);
	ck_assert_uint_eq(bctr_read(id), UINT64_MAX);
}
END_TEST

START_TEST(count_macro_follows_a_name_that_varies)
{
	const char *const names[] = { "a", "b", "a" };
	int evaluations = 0;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		BCTR_COUNT("g", names[i], ++evaluations);
	ck_assert_uint_eq(bctr_read(must_register("g", "a")), 1 + 3);
	ck_assert_uint_eq(bctr_read(must_register("g", "b")), 2);
}
END_TEST

static void *count_excluded(void *unused)
{
	struct bctr_thread_options options = { sizeof(options),
					       .flags = BCTR_THREAD_EXCLUDED };

	assert_ok(bctr_thread_attach_with(&options));
	assert_ok(bctr_thread_attach());
	assert_fails(bctr_thread_attach_with(NULL), EBUSY, "excluded");
	BCTR_COUNT("g", "n", 1000);
	return NULL;
}

static void *count_one(void *unused)
{
	BCTR_COUNT("g", "n", 1);
	return NULL;
}

START_TEST(excluded_threads_stay_out_of_totals)
{
	/* Enough that they are folded, and their blocks reused. */
	for (int i = 0; i < 200; i++) {
		run_thread(count_excluded, NULL);
		run_thread(count_one, NULL);
	}
	ck_assert_uint_eq(bctr_read(must_register("g", "n")), 200);
}
END_TEST

/* What a host's own IR does if it takes the base from TLS with no test. */
static void *add_without_a_block(void *amount)
{
	bctr_add_at(bctr_tls_base_, 1, *(uint64_t *)amount);
	return NULL;
}

START_TEST(untested_adds_without_a_block_are_kept_and_marked)
{
	BCTR_SIZED(bctr_snapshot_options, options,
		   .flags = BCTR_SNAPSHOT_THREADS);
	bctr_id id = must_register("g", "racy");
	struct bctr_snapshot *snapshot;
	const struct bctr_snapshot *share;
	uint64_t totals[2];

	BCTR_COUNT("g", "exact", 1);
	bctr_inc(id);
	run_thread(add_without_a_block, &(uint64_t){ 10 });
	ck_assert_uint_eq(bctr_read(id), 11);

	assert_ok(bctr_snapshot_take(&options, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "g", "racy")->total, 11);
	ck_assert_uint_eq(must_find(snapshot, "g", "racy")->flags,
			  BCTR_COUNTER_INEXACT);
	ck_assert_uint_eq(must_find(snapshot, "g", "exact")->flags, 0);
	share = bctr_snapshot_thread(snapshot, 1);
	ck_assert_str_eq(bctr_snapshot_get_thread_info(share)->name,
			 "(unattached)");
	ck_assert_uint_eq(must_find(share, "g", "racy")->total, 10);
	bctr_snapshot_free(snapshot);

	run_thread(add_without_a_block, &(uint64_t){ -10 });
	bctr_read_all(totals, 2);
	ck_assert_uint_eq(totals[id], 1);
}
END_TEST

static void *fail_in_own_words(void *buffer)
{
	char text[32];

	ck_assert_str_eq(bctr_last_error(), "no error");
	snprintf(text, sizeof(text), "%p", buffer);
	bctr_set_error(text);
	sched_yield();
	ck_assert_str_eq(bctr_last_error(), text);
	*(const char **)buffer = bctr_last_error();
	return NULL;
}

START_TEST(each_thread_has_its_error_and_ended_ones_leave_theirs)
{
	const char *buffers[1000];
	pthread_t threads[20];
	size_t distinct = 0;

	bctr_set_error("the first thread's");
	for (size_t at = 0; at < ARRAY_SIZE(buffers); at += 20) {
		for (size_t i = 0; i < 20; i++)
			threads[i] = start_thread(fail_in_own_words,
						  &buffers[at + i]);
		for (size_t i = 0; i < 20; i++)
			join_thread(threads[i]);
	}
	for (size_t i = 0, j; i < ARRAY_SIZE(buffers); i++) {
		for (j = 0; buffers[j] != buffers[i];)
			j++;
		distinct += j == i;
	}
	ck_assert_uint_lt(distinct, 200);
	ck_assert_str_eq(bctr_last_error(), "the first thread's");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, same_pair_same_id_in_order);
	tcase_add_loop_test(tests, bad_name_gives_the_sink, 0,
			    ARRAY_SIZE(bad_names));
	tcase_add_test(tests, names_at_their_limits);
	tcase_add_loop_test(tests, full_registry_loses_nothing, 0, 2);
	tcase_add_test(tests, options_are_read_once);
	tcase_add_test(tests, every_way_to_count);
	tcase_add_test(tests, count_macro_follows_a_name_that_varies);
	tcase_add_test(tests, excluded_threads_stay_out_of_totals);
	tcase_add_test(tests,
		       untested_adds_without_a_block_are_kept_and_marked);
	tcase_add_test(tests,
		       each_thread_has_its_error_and_ended_ones_leave_theirs);
}
