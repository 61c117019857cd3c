// SPDX-License-Identifier: MIT
/* Counts outlive any ending, and can be read from outside. */
#include "arch/header.h"
#include "tests/store/found.h"

static void count_of_every_kind(void)
{
	static const char *const names[] = { "add", NULL, NULL };
	BCTR_SIZED(bctr_family_options, labels, .labels = names);
	struct bctr_incr incr = { .value = 3 };
	struct bctr_type_profile types;
	struct bctr_histogram sizes;
	struct bctr_snapshot *snapshot;
	struct bctr_family codes;
	bctr_gauge_id heap;
	char code[256];
	FILE *file;

	/* Half before the store begins, and half after. */
	assert_ok(bctr_family_register("vm", "codes", 3, &labels, &codes));
	assert_ok(bctr_gauge_new("vm", "heap", &heap));
	bctr_gauge_set(heap, 9);
	for (int i = 0; i < 100; i++)
		run_thread(count_ten, NULL);
	start_dumper(.output = OUT);
	for (int i = 0; i < 200; i++)
		run_thread(count_ten, NULL);
	add_filler_counters(3000);
	assert_ok(bctr_histogram_register("vm", "sizes", &sizes));
	assert_ok(bctr_type_profile_register("vm", "types", NULL, &types));
	for (uint64_t i = 0; i < 7; i++) {
		bctr_family_add(&codes, i, i + 1);
		bctr_histogram_add(&sizes, i * i, 1);
		bctr_type_profile_add(&types, 0x1000 * i, 2);
	}
	bctr_gauge_set(heap, -2);
	incr.id = must_register("vm", "emitted");
	ck_assert_int_gt(
		bctr_emit_add(code, sizeof(code), NULL, &incr, 1, NULL), 0);
	ck_assert_int_ne(bctr_register("", "", &incr.id), 0);

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	file = fopen("inside.json", "w");
	assert_ok(bctr_snapshot_write(
		snapshot, file,
		&(struct bctr_write_options){ sizeof(struct bctr_write_options),
					      .format = BCTR_FORMAT_JSON }));
}

START_TEST(a_killed_process_reads_as_it_saw_itself)
{
	BCTR_SIZED(bctr_write_options, json, .format = BCTR_FORMAT_JSON);
	FILE *file = fopen("outside.json", "w");
	char *inside, *rows, *gauges;

	run_and_lose(count_of_every_kind);
	read_stores(OUT);
	ck_assert_uint_eq(found.n_abrupt, 1);
	ck_assert_uint_eq(found.total, 3000);
	assert_ok(bctr_snapshot_write(found.last, file, &json));
	fclose(file);
	inside = strdup(read_file("inside.json"));
	rows = strstr(inside, "\"counters\"");
	/* The note of its ending lies between these. */
	gauges = strstr(rows, "\"gauges\"");
	gauges[-1] = '\0';
	ck_assert(strstr(read_file("outside.json"), rows));
	ck_assert(strstr(read_file("outside.json"), gauges));
	free(inside);
}
END_TEST

static void fork_workers(void)
{
	count_hundred();
	for (int fd = 3; fd < 256; fd++)
		close(fd);
	for (int i = 0; i < 5; i++) {
		pid_t child = fork();

		if (!child) {
			/* The first never counts, and the last calls exit(). */
			count_ops(i ? 1000 : 0);
			(i == 4 ? exit : _exit)(0);
		}
		ck_assert_int_eq(wait_for_exit(child), 0);
	}
	ck_assert_uint_eq(bctr_read(must_register("vm", "ops")), 100);
}

START_TEST(a_parent_writes_for_its_dead_children)
{
	if (skip_threads_after_fork())
		return;
	run_child(fork_workers);
	ck_assert_uint_eq(count_dumps(OUT), 5);
	ck_assert_uint_eq(count_matches(read_file(OUT), "\"total\":1000,"), 4);
	ck_assert_uint_eq(count_stores(), 0);
}
END_TEST

START_TEST(the_next_process_writes_for_the_dead)
{
	run_and_lose(count_hundred);
	ck_assert_uint_eq(count_dumps(OUT), 0);
	ck_assert_uint_eq(count_stores(), 1);
	run_child(count_hundred);
	ck_assert_uint_eq(count_matches(read_file(OUT), "\"total\":100,"), 2);
	ck_assert_uint_eq(count_stores(), 0);
}
END_TEST

START_TEST(a_store_follows_its_file_and_no_successor)
{
	run_and_lose(count_hundred);
	ck_assert_int_eq(rename(OUT, "old.json"), 0);
	run_child(count_hundred);
	ck_assert_uint_eq(count_dumps(OUT), 1);
	read_stores(OUT);
	ck_assert_uint_eq(found.n, 0);
	read_stores("old.json");
	ck_assert_uint_eq(found.total, 100);
}
END_TEST

static void *count_and_stay(void *has_counted)
{
	count_ops(10);
	*(atomic_bool *)has_counted = true;
	pause();
	return NULL;
}

static void start_too_late(void)
{
	static atomic_bool has_counted;

	start_thread(count_and_stay, &has_counted);
	while (!has_counted)
		usleep(100);
	count_hundred();
}

START_TEST(a_thread_from_before_the_store_is_said_to_be_missing)
{
	run_and_lose(start_too_late);
	read_stores(OUT);
	ck_assert_uint_eq(found.total, 100);
	ck_assert_uint_eq(found.n_missing, 1);
}
END_TEST

static size_t n_tasks;

static void start_after_threads_have_ended(void)
{
	for (int i = 0; i < 3; i++)
		run_thread(count_ten, NULL);
	while (count_files("/proc/self/task") > n_tasks)
		usleep(100);
	count_hundred();
}

START_TEST(threads_that_ended_before_the_store_are_in_it)
{
	n_tasks = count_files("/proc/self/task");
	run_and_lose(start_after_threads_have_ended);
	read_stores(OUT);
	ck_assert_uint_eq(found.total, 130);
	ck_assert_uint_eq(found.n_missing, 0);
}
END_TEST

static atomic_bool must_stop;
static _Atomic uint64_t n_added;

/* As a stub does that may not call, on a thread that has no block. */
static void *add_atomically(void *id)
{
	uint64_t *base =
		*(uint64_t **)((char *)bctr_tls_base_ + ATOMIC_BASE_OFFSET);

	for (; !must_stop; n_added++)
		__atomic_fetch_add(&base[*(bctr_id *)id], 1, __ATOMIC_RELAXED);
	return NULL;
}

START_TEST(no_atomic_add_is_lost_as_the_store_begins)
{
	bctr_id id = must_register("vm", "ops");
	pthread_t thread;

	add_filler_counters(20000);
	thread = start_thread(add_atomically, &id);
	while (!n_added)
		usleep(100);
	start_dumper(.output = OUT);
	must_stop = true;
	join_thread(thread);
	ck_assert_uint_eq(bctr_read(id), n_added);
	read_stores(OUT);
	ck_assert_uint_eq(found.n_missing, 1);
}
END_TEST

static _Atomic int *stage;

static void wait_until_taken(void)
{
	while (stage && *stage == 1)
		usleep(100);
}

/* Before the library's constructor, so that it runs before the library's. */
static void hook_fork_first(void)
{
	pthread_atfork(NULL, NULL, wait_until_taken);
}

__attribute__((used, section(".preinit_array"))) static void (*const early)(
	void) = hook_fork_first;

static void become_a_daemon(void)
{
	count_hundred();
	let_dumpers_settle();
	*stage = 1;
	if (fork())
		return;
	count_ops(7);
	*stage = 3;
}

START_TEST(a_child_outlives_its_parents_part_of_the_store)
{
	if (getenv("BENCHCTR_TEST_EMULATED")) {
		report_skip("qemu-user ignores MADV_DONTFORK");
		return;
	}
	if (skip_under_musl("musl does not run .preinit_array"))
		return;
	stage = map_shared(sizeof(*stage));
	run_and_lose(become_a_daemon);
	assert_ok(bctr_outside_stores(OUT, collecting(BCTR_OUTSIDE_TAKE)));
	*stage = 2;
	ck_assert_uint_eq(found.total, 100);
	for (int ms = 0; *stage != 3 && ms < 30000; ms++)
		usleep(1000);
	read_stores(OUT);
	ck_assert_uint_eq(found.total, 7);
}
END_TEST

static void count_without_folder(void)
{
	setenv("BENCHCTR_STORES", "no/such/folder", 1);
	count_hundred();
}

static void count_under_a_size_limit(void)
{
	const struct rlimit limit = { 1 << 20, 1 << 20 };

	setrlimit(RLIMIT_FSIZE, &limit);
	count_hundred();
}

START_TEST(without_a_store_the_file_says_what_is_missing)
{
	void (*run)(void) = _i ? count_without_folder :
				 count_under_a_size_limit;

	run_and_lose(run);
	assert_contains(last_dump(OUT), "has no store");
	run_child(run);
	assert_dumped(last_dump(OUT), "ops", 100, 100);
	ck_assert(!strstr(last_dump(OUT), "has no store"));
	ck_assert_uint_eq(count_stores(), 0);
}
END_TEST

START_TEST(refusals_name_their_cause)
{
	FILE *text = fopen("text", "w");

	fputs("not a core", text);
	fclose(text);
	assert_fails(bctr_outside_process(INT32_MAX, collecting(0)), ESRCH,
		     "no process");
	assert_fails(bctr_outside_core("text", collecting(0)), EBADMSG,
		     "not a core");
	/* qemu-user cannot find it after a chdir(). */
	if (!getenv("BENCHCTR_TEST_EMULATED"))
		assert_fails(bctr_outside_core("/proc/self/exe", collecting(0)),
			     EBADMSG, "is a program");
	assert_fails(bctr_outside_core("none", collecting(0)), ENOENT, "none");
	assert_fails(bctr_outside_stores(OUT, NULL), EINVAL, "visitor");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_killed_process_reads_as_it_saw_itself);
	tcase_add_test(tests, a_parent_writes_for_its_dead_children);
	tcase_add_test(tests, the_next_process_writes_for_the_dead);
	tcase_add_test(tests, a_store_follows_its_file_and_no_successor);
	tcase_add_test(tests,
		       a_thread_from_before_the_store_is_said_to_be_missing);
	tcase_add_loop_test(
		tests, without_a_store_the_file_says_what_is_missing, 0, 2);
	tcase_add_test(tests, threads_that_ended_before_the_store_are_in_it);
	tcase_add_test(tests, no_atomic_add_is_lost_as_the_store_begins);
	tcase_add_test(tests, a_child_outlives_its_parents_part_of_the_store);
	tcase_add_test(tests, refusals_name_their_cause);
}
