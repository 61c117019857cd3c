// SPDX-License-Identifier: MIT
/* Counts outlive any ending, and can be read from outside. */
#include "tests/support/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUT "out.json"

struct found {
	size_t n, n_ended, n_abrupt, n_missing;
	uint64_t total;
	struct bctr_snapshot *last;
};

static int collect(struct bctr_snapshot *snapshot, void *arg)
{
	const struct bctr_counter *ops =
		bctr_snapshot_find(snapshot, "vm", "ops");
	struct found *found = arg;

	found->n++;
	found->n_ended += bctr_snapshot_get_info(snapshot)->reason ==
			  BCTR_REASON_EXIT;
	found->n_abrupt +=
		!!bctr_snapshot_find_note(snapshot, BCTR_NOTE_ENDING);
	found->n_missing +=
		!!bctr_snapshot_find_note(snapshot, BCTR_NOTE_MISSING);
	found->total += ops ? ops->total : 0;
	bctr_snapshot_free(found->last);
	found->last = snapshot;
	return 0;
}

static struct found found;

static const struct bctr_outside_options *collecting(uint32_t flags)
{
	static BCTR_SIZED(bctr_outside_options, options, .visit = collect,
			  .arg = &found);

	bctr_snapshot_free(found.last);
	found = (struct found){ 0 };
	options.flags = flags;
	return &options;
}

static void read_stores(const char *output)
{
	assert_ok(bctr_outside_stores(output, collecting(0)));
}

static size_t count_stores(void)
{
	DIR *folder = opendir(getenv("BENCHCTR_STORES"));
	size_t n = 0;

	ck_assert_ptr_nonnull(folder);
	for (struct dirent *entry; (entry = readdir(folder));)
		n += entry->d_name[0] != '.';
	closedir(folder);
	return n;
}

static void count_ops(uint64_t n)
{
	BCTR_COUNT("vm", "ops", n);
}

static void *count_ten(void *unused)
{
	count_ops(10);
	return NULL;
}

static void run_and_lose(void (*run)(void))
{
	pid_t child = fork();
	int status;

	if (!child) {
		run();
		raise(SIGKILL);
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(WTERMSIG(status), SIGKILL);
}

static void count_hundred(void)
{
	start_dumper(.output = OUT);
	count_ops(100);
}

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
	char *inside, *rows;

	run_and_lose(count_of_every_kind);
	read_stores(OUT);
	ck_assert_uint_eq(found.n_abrupt, 1);
	ck_assert_uint_eq(found.total, 3000);
	assert_ok(bctr_snapshot_write(found.last, file, &json));
	fclose(file);
	inside = strdup(read_file("inside.json"));
	rows = strstr(inside, "\"counters\"");
	rows[strlen(rows) - strlen("}\n")] = '\0';
	ck_assert(strstr(read_file("outside.json"), rows));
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

static _Atomic uint64_t *tally;

static void churn(void)
{
	for (;;) {
		run_thread(count_ten, NULL);
		*tally += 10;
	}
}

static void churn_with_a_store(void)
{
	start_dumper(.output = OUT);
	churn();
}

START_TEST(totals_from_outside_never_dip_as_threads_end)
{
	uint64_t before = 0;
	pid_t child;

	if (!_i && getenv("BENCHCTR_TEST_EMULATED")) {
		report_skip("/proc shows the emulator's memory");
		return;
	}
	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	child = start_child(_i ? churn_with_a_store : churn);
	while (!*tally)
		usleep(100);
	while (*tally < 10 * 2000) {
		uint64_t least = *tally;

		assert_ok(_i ? bctr_outside_stores(OUT, collecting(0)) :
			       bctr_outside_process(child, collecting(0)));
		ck_assert_uint_ge(found.total, least > before ? least : before);
		ck_assert_uint_le(found.total, *tally + 10);
		ck_assert_uint_eq(found.n_ended, 0);
		before = found.total;
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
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
	tcase_add_loop_test(tests, totals_from_outside_never_dip_as_threads_end,
			    0, 2);
	tcase_add_test(tests, refusals_name_their_cause);
}
