// SPDX-License-Identifier: MIT
/* Prometheus files: processes share them, and what dead ones leave goes. */
#include "tests/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OUT "out.prom"
#define DRAFT OUT ".bctr.tmp"
#define STAMP "benchctr_written_timestamp_seconds"
#define HEADER(name, help) "# HELP " name " " help "\n# TYPE " name " gauge\n"
#define STAMPS HEADER(STAMP, "When the process's series were written.")
#define FIRST_RELEASE                                               \
	"# HELP benchctr_total A counter's sum over all threads.\n" \
	"# TYPE benchctr_total counter\n"                           \
	"benchctr_total{pid=\"7\",group=\"gc\",name=\"old\"} 1\n"
#define NOBODY 65534

/* Added to the time of day. */
static atomic_int seconds_later;

int clock_gettime(clockid_t clock, struct timespec *now)
{
	int result = (int)syscall(SYS_clock_gettime, clock, now);

	if (clock == CLOCK_REALTIME)
		now->tv_sec += seconds_later;
	return result;
}

static void make_file(const char *path, const char *text, int age_s)
{
	const struct timespec then = { time(NULL) - age_s, 0 };
	FILE *file = fopen(path, "we");

	fputs(text, file);
	ck_assert_int_eq(fclose(file), 0);
	ck_assert_int_eq(utimensat(AT_FDCWD, path,
				   (struct timespec[]){ then, then }, 0),
			 0);
}

static bool exists(const char *path)
{
	struct stat status;

	return !lstat(path, &status);
}

static void dump_words(const char *output)
{
	start_dumper(.output = output);
	BCTR_COUNT("gc", "words", 111);
	assert_ok(dump_now());
}

#define WRITERS 6
#define ROUNDS 40

/* Whatever the others do, the file has what this process last wrote. */
static void write_rounds(void)
{
	char name[16], sample[48];
	bctr_id id;

	snprintf(name, sizeof(name), "%d", getpid());
	id = must_register("own", name);
	start_dumper(.output = OUT);
	for (int round = 1; round <= ROUNDS; round++) {
		bctr_add(id, 1);
		assert_ok(dump_now());
		snprintf(sample, sizeof(sample), "name=\"%s\"} %d\n", name,
			 round);
		if (!strstr(read_file(OUT), sample))
			_exit(1);
	}
}

START_TEST(writers_at_once_lose_nothing)
{
	pid_t writers[WRITERS];

	for (int i = 0; i < WRITERS; i++)
		writers[i] = start_child(write_rounds);
	for (int i = 0; i < WRITERS; i++)
		ck_assert_int_eq(wait_for_exit(writers[i]), 0);
	ck_assert_uint_eq(count_matches(read_file(OUT), "\nbenchctr_total{"),
			  WRITERS);
	ck_assert_uint_eq(count_matches(read_file(OUT), "\"} 40\n"), WRITERS);
	ck_assert_uint_eq(
		count_matches(read_file(OUT), "# TYPE benchctr_total "), 1);
	ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

static const struct {
	int age_s;
	bool stays;
} ages[] = { { 0, true }, { 240, true }, { 310, false }, { -400, false } };

/* It has our pid, an id that needs escapes, and a metric that we lack. */
START_TEST(another_process_stays_until_it_expires)
{
	char owner[64], old[1024], sample[256];

	snprintf(owner, sizeof(owner), "{pid=\"%d\",process=\"\\\"}\\\\\"",
		 getpid());
	snprintf(old, sizeof(old),
		 STAMPS STAMP
		 "%s} %ld\n" FIRST_RELEASE
		 "benchctr_total%s,name=\"theirs\"} 5\n" HEADER(
			 "benchctr_new", "New.") "benchctr_new%s} 6\n"
						 "benchctr_new%s,cut=\"",
		 owner, time(NULL) - ages[_i].age_s, owner, owner, owner);
	make_file(OUT, old, 0);
	dump_words(OUT);
	assert_ok(dump_now());

	ck_assert_uint_eq(count_matches(read_file(OUT), owner),
			  ages[_i].stays ? 3 : 0);
	snprintf(sample, sizeof(sample),
		 "\"words\"} 111\nbenchctr_total%s,name=\"theirs\"} 5\n",
		 owner);
	ck_assert_uint_eq(count_matches(read_file(OUT), sample),
			  ages[_i].stays);
	ck_assert_uint_eq(count_matches(read_file(OUT),
					HEADER("benchctr_new", "New.")),
			  ages[_i].stays);
	ck_assert_uint_eq(count_matches(read_file(OUT), "} 111\n"), 1);
	assert_lacks(read_file(OUT), "\"old\"");
}
END_TEST

static const char *const unstamped[] = {
	FIRST_RELEASE,
	"",
	"old",
	STAMPS STAMP "{pid=\"old\\\n\n{\n# HELP \nold{\"\\",
};

START_TEST(what_has_no_stamp_is_replaced)
{
	make_file(OUT, unstamped[_i], 0);
	dump_words(OUT);
	assert_contains(read_file(OUT), "\"words\"} 111\n");
	assert_lacks(read_file(OUT), "old");
}
END_TEST

START_TEST(a_live_process_renews_its_series_with_no_interval)
{
	dump_words(OUT);
	BCTR_COUNT("gc", "words", 111);
	seconds_later = 50;
	assert_ok(bctr_dump_flush());
	assert_contains(read_file(OUT), "\"words\"} 111\n");
	seconds_later = 61;
	wait_for_text(OUT, "\"words\"} 222\n", 1);
}
END_TEST

START_TEST(the_file_keeps_its_mode_and_owner)
{
	struct stat before, after;

	umask(077);
	make_file(OUT, "", 0);
	ck_assert_int_eq(chmod(OUT, 0664), 0);
	if (chown(OUT, NOBODY, NOBODY))
		report_skip("only root can test the owner");
	ck_assert_int_eq(stat(OUT, &before), 0);
	dump_words(OUT);
	ck_assert_int_eq(stat(OUT, &after), 0);
	ck_assert_uint_ne(after.st_ino, before.st_ino);
	ck_assert_uint_eq(after.st_mode, before.st_mode);
	ck_assert_uint_eq(after.st_uid, before.st_uid);
	ck_assert_uint_eq(after.st_gid, before.st_gid);
}
END_TEST

/* That of a killed writer, and then that of a stopped one. */
START_TEST(a_draft_in_the_way_is_removed)
{
	int fd = open(DRAFT, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

	ck_assert_int_eq(flock(fd, _i ? LOCK_EX : LOCK_UN), 0);
	dump_words(OUT);
	assert_contains(read_file(OUT), "\"words\"} 111\n");
	ck_assert_uint_eq(count_files("."), 1);
	close(fd);
}
END_TEST

static const struct {
	const char *name, *text;
	int age_s;
	bool stays;
} neighbours[] = {
	{ "a%-99999991.prom", STAMPS, 310, false },
	{ "a%-99999991.prom.bctr.tmp", "", 310, false },
	{ "other.prom.bctr.tmp", "", 310, false },
	{ "a%-99999981.prom", STAMPS, 240, true },
	{ "a%-99999981.prom.bctr.tmp", "", 0, true },
	{ "a%-99999971.prom", FIRST_RELEASE, 310, true },
	{ "a%-99999962.prom", STAMPS, 310, true },
	{ "a%-x1.prom", STAMPS, 310, true },
	{ "a%-", STAMPS, 310, true },
	{ "b.prom", STAMPS, 310, true },
};

START_TEST(only_our_own_expired_files_are_removed)
{
	bool has_strangers;

	for (size_t i = 0; i < ARRAY_SIZE(neighbours); i++)
		make_file(neighbours[i].name, neighbours[i].text,
			  neighbours[i].age_s);
	ck_assert_int_eq(symlink("b.prom", "a%-99999951.prom"), 0);
	make_file("a%-99999941.prom", STAMPS, 310);
	has_strangers = geteuid() != NOBODY &&
			!chown("a%-99999941.prom", NOBODY, -1);
	dump_words("a%%-%p1.prom");
	for (size_t i = 0; i < ARRAY_SIZE(neighbours); i++)
		ck_assert_msg(exists(neighbours[i].name) == neighbours[i].stays,
			      "%s", neighbours[i].name);

	seconds_later = 400;
	assert_ok(dump_now());
	ck_assert(!exists("a%-99999981.prom"));
	ck_assert(exists("a%-99999951.prom") && exists("b.prom"));
	ck_assert(exists("a%-99999941.prom") == has_strangers);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, writers_at_once_lose_nothing);
	tcase_add_loop_test(tests, another_process_stays_until_it_expires, 0,
			    ARRAY_SIZE(ages));
	tcase_add_loop_test(tests, what_has_no_stamp_is_replaced, 0,
			    ARRAY_SIZE(unstamped));
	tcase_add_test(tests,
		       a_live_process_renews_its_series_with_no_interval);
	tcase_add_test(tests, the_file_keeps_its_mode_and_owner);
	tcase_add_loop_test(tests, a_draft_in_the_way_is_removed, 0, 2);
	tcase_add_test(tests, only_our_own_expired_files_are_removed);
}
