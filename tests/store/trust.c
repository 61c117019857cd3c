// SPDX-License-Identifier: MIT
/*
 * Which files are taken for stores, what a bad one spoils, and when each goes.
 */
#include "lib/store/layout.h"
#include "tests/store/found.h"

#include <limits.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>

#define NOBODY 65534
#define HOUR_S 3600L

static const char *beside_stores(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", getenv("BENCHCTR_STORES"), name);
	return path;
}

static void put_word(const char *path, off_t offset, uint64_t word)
{
	int fd = open(path, O_WRONLY | O_CREAT, 0600);

	ck_assert_int_eq(pwrite(fd, &word, sizeof(word), offset), sizeof(word));
	close(fd);
}

static void run_another_program(void)
{
	start_dumper(.output = "other.json");
}

START_TEST(links_and_files_that_others_can_write_are_not_read)
{
	run_and_lose(count_hundred);
	if (_i == 0)
		ck_assert(!chmod(store_path(), 0620));
	if (_i == 1)
		ck_assert(!link(store_path(), beside_stores("second name")));
	if (_i == 2)
		ck_assert(!rename(store_path(), beside_stores("target")) &&
			  !symlink("target", beside_stores("benchctr-link")));
	ck_assert(!mkfifo(beside_stores("benchctr-pipe"), 0600));
	ck_assert(!mkdir(beside_stores("benchctr-folder"), 0700));
	read_stores(NULL);
	ck_assert_uint_eq(found.n, 0);
	run_child(count_hundred);
	ck_assert_uint_eq(count_dumps(OUT), 1);
	ck_assert_uint_eq(count_stores(), _i ? 4 : 3);
}
END_TEST

START_TEST(another_users_store_is_told_of_and_left_alone)
{
	if (skip_unless_root())
		return;
	run_and_lose(count_hundred);
	ck_assert(!chown(store_path(), NOBODY, NOBODY));
	run_child(count_hundred);
	ck_assert_uint_eq(count_dumps(OUT), 1);
	read_stores(OUT);
	ck_assert_uint_eq(found.total, 0);
	ck_assert_uint_eq(found.n_missing, 1);
	/* Whoever owns the file could have written anything to it. */
	ck_assert(!chown(OUT, NOBODY, NOBODY));
	read_stores(OUT);
	ck_assert_uint_eq(found.total, 100);
}
END_TEST

static void count_with_a_child(void)
{
	count_hundred();
	let_dumpers_settle();
	if (fork())
		wait(NULL);
	else
		count_ops(7);
}

START_TEST(a_damaged_process_hides_no_other)
{
	run_and_lose(count_with_a_child);
	put_word(store_path(), STORE_SPAN + offsetof(struct store_root, pid),
		 UINT64_MAX);
	assert_fails(bctr_outside_stores(OUT, collecting(BCTR_OUTSIDE_TAKE)),
		     EBADMSG, "is damaged");
	ck_assert_uint_eq(found.total, 7);
	ck_assert_uint_eq(count_stores(), 1);
}
END_TEST

START_TEST(a_store_of_another_layout_hides_no_other)
{
	pid_t pid;

	run_and_lose(run_another_program);
	put_word(store_path(), offsetof(struct store_header, version), 99);
	/* One before the good store, and one after, in any order of listing. */
	ck_assert(!rename(store_path(), beside_stores("benchctr-x")));
	run_and_lose(count_hundred);
	ck_assert(!system(
		"cd $BENCHCTR_STORES && head -c 99 benchctr-x >benchctr-y && chmod 600 benchctr-y"));
	assert_fails(bctr_outside_stores(NULL, collecting(0)), EPROTO,
		     "layout 99");
	ck_assert_uint_eq(found.total, 100);
	pid = bctr_snapshot_get_info(found.last)->pid;
	assert_ok(bctr_outside_process(pid, collecting(0)));
	ck_assert_uint_eq(found.total, 100);
}
END_TEST

static size_t stores_after(time_t seconds_dead)
{
	put_word(store_path(), offsetof(struct store_header, found_dead_s),
		 time(NULL) - seconds_dead);
	run_child(run_another_program);
	return count_stores();
}

START_TEST(a_store_waits_a_week_for_its_file)
{
	run_and_lose(count_hundred);
	ck_assert_uint_eq(stores_after(167 * HOUR_S), 1);
	ck_assert_uint_eq(stores_after(169 * HOUR_S), 0);
}
END_TEST

START_TEST(a_store_whose_file_is_gone_waits_an_hour)
{
	uint64_t since, before = time(NULL);
	int fd;

	run_and_lose(count_hundred);
	unlink(OUT);
	/* The clock has been set back since, so the wait starts again. */
	ck_assert_uint_eq(stores_after(-1000 * HOUR_S), 1);
	fd = open(store_path(), O_RDONLY);
	ck_assert(pread(fd, &since, sizeof(since),
			offsetof(struct store_header, found_dead_s)) > 0);
	ck_assert(since >= before && since < before + HOUR_S);
	ck_assert_uint_eq(stores_after(HOUR_S - 300), 1);
	ck_assert_uint_eq(stores_after(HOUR_S + 300), 0);
}
END_TEST

START_TEST(a_store_that_never_got_its_header_waits_an_hour)
{
	const struct timespec old[2] = { { .tv_sec = time(NULL) - 2 * HOUR_S },
					 { .tv_sec =
						   time(NULL) - 2 * HOUR_S } };

	put_word(beside_stores("benchctr-new"), 0, 0);
	run_child(run_another_program);
	ck_assert(!utimensat(AT_FDCWD, store_path(), old, 0));
	run_child(run_another_program);
	ck_assert_uint_eq(count_stores(), 0);
}
END_TEST

START_TEST(a_store_is_private_whatever_the_umask)
{
	struct stat store;

	umask(_i ? 0 : 0277);
	run_and_lose(count_hundred);
	ck_assert(!stat(store_path(), &store));
	ck_assert_uint_eq(store.st_mode & 0777, 0600);
}
END_TEST

START_TEST(a_child_with_no_space_is_told_of_after_its_parent_is_taken)
{
	struct flock family = { .l_type = F_RDLCK, .l_len = 1 };
	int child;

	run_and_lose(count_hundred);
	put_word(store_path(), offsetof(struct store_header, lost), 1);
	child = open(store_path(), O_RDONLY);
	ck_assert(!fcntl(child, F_OFD_SETLK, &family));
	assert_ok(bctr_outside_stores(OUT, collecting(BCTR_OUTSIDE_TAKE)));
	ck_assert_uint_eq(found.total, 100);
	close(child);
	run_child(run_another_program);
	assert_ok(bctr_outside_stores(OUT, collecting(BCTR_OUTSIDE_TAKE)));
	ck_assert_uint_eq(found.n_missing, 1);
	ck_assert_uint_eq(count_stores(), 0);
}
END_TEST

static const char *being_made;

/* Lets a maker run just after a reader has found its file unlocked. */
int fcntl(int fd, int command, ...)
{
	const struct store_header header = { HEADER_MAGIC, STORE_VERSION,
					     .members = 1 };
	struct flock family = { .l_type = F_RDLCK, .l_len = 1 };
	va_list rest;
	int result;

	va_start(rest, command);
	result = (int)syscall(SYS_fcntl, fd, command, va_arg(rest, void *));
	va_end(rest);
	if (command == F_OFD_GETLK && being_made) {
		fd = open(being_made, O_RDWR);
		being_made = NULL;
		ck_assert(!syscall(SYS_fcntl, fd, F_OFD_SETLK, &family));
		ck_assert_int_eq(write(fd, &header, sizeof(header)),
				 sizeof(header));
	}
	return result;
}

START_TEST(a_store_that_is_being_made_is_not_taken_for_dead)
{
	put_word(beside_stores("benchctr-new"), 0, 0);
	being_made = beside_stores("benchctr-new");
	assert_ok(bctr_outside_stores(OUT, collecting(BCTR_OUTSIDE_TAKE)));
	ck_assert_ptr_null(being_made);
	ck_assert_uint_eq(count_stores(), 1);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests,
			    links_and_files_that_others_can_write_are_not_read,
			    0, 3);
	tcase_add_test(tests, another_users_store_is_told_of_and_left_alone);
	tcase_add_test(tests, a_damaged_process_hides_no_other);
	tcase_add_test(tests, a_store_of_another_layout_hides_no_other);
	tcase_add_test(tests, a_store_waits_a_week_for_its_file);
	tcase_add_test(tests, a_store_whose_file_is_gone_waits_an_hour);
	tcase_add_test(tests, a_store_that_never_got_its_header_waits_an_hour);
	tcase_add_test(tests, a_store_that_is_being_made_is_not_taken_for_dead);
	tcase_add_test(
		tests,
		a_child_with_no_space_is_told_of_after_its_parent_is_taken);
	tcase_add_loop_test(tests, a_store_is_private_whatever_the_umask, 0, 2);
}
