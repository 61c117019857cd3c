// SPDX-License-Identifier: MIT
/* The jitdump, read by the offsets of its specification. */
#include "tests/support/process.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIELD(type, at) (*(type *)memcpy(&(type){ 0 }, at, sizeof(type)))

static void remove_map_of(pid_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", pid);
	unlink(path);
}

static void tear_down(void)
{
	remove_map_of(getpid());
}

static void set_up(void)
{
	char folder[PATH_MAX];

	setenv("TMPDIR", getcwd(folder, sizeof(folder)), 1);
	tear_down();
}

static char *dump_in(const char *place, pid_t pid)
{
	static char path[PATH_MAX];
	glob_t found;

	snprintf(path, sizeof(path), "%s/benchctr-jit-%d-*/jit-%d.dump", place,
		 pid, pid);
	assert_ok(glob(path, 0, NULL, &found));
	ck_assert_uint_eq(found.gl_pathc, 1);
	snprintf(path, sizeof(path), "%s", found.gl_pathv[0]);
	globfree(&found);
	return path;
}

#define DUMP dump_in(".", getpid())

/* "NAME=CODE " for each load, once all else in the file is checked. */
static const char *loads_of(pid_t pid)
{
	static char bytes[1 << 16], text[256];
	int fd = open(dump_in(".", pid), O_RDONLY);
	const char *at = bytes + 40,
		   *end = bytes + read(fd, bytes, sizeof(bytes));
	uint64_t time = 0;
	char *out = text;

	close(fd);
	ck_assert_uint_eq(FIELD(uint32_t, bytes), 0x4a695444);
	ck_assert_uint_eq(FIELD(uint32_t, bytes + 4), 1);
	ck_assert_uint_eq(FIELD(uint32_t, bytes + 8), 40);
	ck_assert_uint_ne(FIELD(uint32_t, bytes + 12), EM_NONE);
	ck_assert_uint_eq(FIELD(uint32_t, bytes + 20), pid);
	for (*out = '\0'; at < end; at += FIELD(uint32_t, at + 4)) {
		const char *name = at + 56, *code = name + strlen(name) + 1;
		int size = FIELD(uint64_t, at + 40);

		ck_assert_uint_ge(FIELD(uint64_t, at + 8), time);
		time = FIELD(uint64_t, at + 8);
		if (FIELD(uint32_t, at) == 2)
			continue;
		ck_assert_uint_eq(FIELD(uint32_t, at), 0);
		ck_assert_uint_eq(FIELD(uint32_t, at + 16), pid);
		ck_assert_ptr_eq(code + size, at + FIELD(uint32_t, at + 4));
		out += sprintf(out, "%s=%.*s ", name, size, code);
	}
	ck_assert_ptr_eq(at, end);
	return text;
}

#define assert_loads(text) ck_assert_str_eq(loads_of(getpid()), text)

static void add(const char *name, const char *code)
{
	const struct bctr_perf_line line = { "a.c", 0, 1 };

	assert_ok(bctr_perf_map_add_lines(code, strlen(code), name, &line, 1));
}

START_TEST(code_is_copied_to_a_private_folder)
{
	char code[] = "one", *path;
	struct stat file;

	umask(0);
	add("early", code);
	ck_assert_uint_eq(count_files("."), 0);
	assert_ok(bctr_perf_map_enable());
	add("f", code);
	add("g\033", strcpy(code, "two"));
	assert_loads("f=one g?=two ");
	path = DUMP;
	assert_ok(stat(path, &file));
	ck_assert_int_eq(file.st_mode & 077, 0);
	*strrchr(path, '/') = '\0';
	assert_ok(stat(path, &file));
	ck_assert_int_eq(file.st_mode & 077, 0);
}

START_TEST(unreadable_code_keeps_its_name)
{
	size_t page = sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, 2 * page, PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_ok(mprotect(pages, page, PROT_READ));
	assert_ok(bctr_perf_map_enable());
	assert_ok(bctr_perf_map_add(pages + page, 8, "none"));
	assert_ok(bctr_perf_map_add(pages, 2 * page, "half"));
	assert_ok(bctr_perf_map_add(pages, SIZE_MAX, "huge"));
	add("f", "one");
	assert_loads("none= half= f=one ");
}

START_TEST(bad_lines_are_refused)
{
	const struct bctr_perf_line lines[] = { { "a.c", 2, 1 },
						{ "a.c", 1, 2 },
						{ NULL, 3, 3 } };

	assert_ok(bctr_perf_map_enable());
	assert_fails(bctr_perf_map_add_lines("code", 4, "f", NULL, 1), EINVAL,
		     "NULL");
	assert_fails(bctr_perf_map_add_lines("code", 2, "f", lines, 1), EINVAL,
		     "lines[0] is past");
	assert_fails(bctr_perf_map_add_lines("code", 4, "f", lines, 2), EINVAL,
		     "lines[1] has a lower");
	assert_fails(bctr_perf_map_add_lines("code", 4, "f", lines + 1, 2),
		     EINVAL, "lines[1] has no file");
	assert_loads("");
}

START_TEST(a_record_past_the_size_limit_leaves_no_trace)
{
	static const char large[8192];
	struct rlimit saved;
	int err;

	capture_stderr();
	assert_ok(bctr_perf_map_enable());
	getrlimit(RLIMIT_FSIZE, &saved);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4096, saved.rlim_max });
	err = bctr_perf_map_add(large, sizeof(large), "large");
	setrlimit(RLIMIT_FSIZE, &saved);
	assert_fails(err, EFBIG, ".dump");
	add("f", "one");
	assert_loads("f=one ");
}

START_TEST(the_host_may_reuse_our_descriptors)
{
	int first = open("hosts", O_WRONLY | O_CREAT, 0600);

	assert_ok(bctr_perf_map_enable());
	add("f", "one");
	for (int fd = first + 1; fd < first + 16; fd++)
		if (fcntl(fd, F_GETFD) == FD_CLOEXEC)
			dup2(first, fd);
	add("g", "two");
	assert_loads("f=one g=two ");
	ck_assert_int_eq(lseek(first, 0, SEEK_END), 0);
}

START_TEST(a_removed_or_emptied_file_starts_again)
{
	assert_ok(bctr_perf_map_enable());
	add("f", "one");
	assert_ok(_i ? truncate(DUMP, 0) : unlink(DUMP));
	add("g", "two");
	assert_loads("g=two ");
}

static void add_in_child(void)
{
	add("child", "two");
}

START_TEST(a_child_has_the_code_under_its_own_pid)
{
	pid_t child;

	assert_ok(bctr_perf_map_enable());
	add("before", "one");
	child = run_child(add_in_child);
	remove_map_of(child);
	add("after", "three");
	ck_assert_str_eq(loads_of(child), "before=one child=two ");
	assert_loads("before=one after=three ");
}

START_TEST(a_change_of_user_loses_nothing)
{
	int err;

	assert_ok(bctr_perf_map_enable());
	if (geteuid() || seteuid(1)) {
		report_skip("only root can change its user");
		return;
	}
	err = bctr_perf_map_add("one", 3, "f");
	assert_ok(seteuid(0));
	assert_ok(err);
	assert_loads("f=one ");
}

START_TEST(a_noexec_folder_is_passed_over)
{
	char *path;

	assert_ok(mkdir("noexec", 0700));
	if (unshare(CLONE_NEWNS) ||
	    mount("", "/", "", MS_REC | MS_PRIVATE, NULL) ||
	    mount("", "noexec", "tmpfs", MS_NOEXEC, NULL)) {
		report_skip("mounting is not allowed");
		return;
	}
	path = realpath("noexec", NULL);
	setenv("TMPDIR", path, 1);
	free(path);
	assert_ok(bctr_perf_map_enable());
	ck_assert_uint_eq(count_files("noexec"), 0);
	assert_ok(umount("noexec"));
	path = dump_in("/tmp", getpid());
	unlink(path);
	*strrchr(path, '/') = '\0';
	assert_ok(rmdir(path));
}

void add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, code_is_copied_to_a_private_folder);
	tcase_add_test(tests, unreadable_code_keeps_its_name);
	tcase_add_test(tests, bad_lines_are_refused);
	tcase_add_test(tests, a_record_past_the_size_limit_leaves_no_trace);
	tcase_add_test(tests, the_host_may_reuse_our_descriptors);
	tcase_add_loop_test(tests, a_removed_or_emptied_file_starts_again, 0,
			    2);
	tcase_add_test(tests, a_child_has_the_code_under_its_own_pid);
	tcase_add_test(tests, a_change_of_user_loses_nothing);
	tcase_add_test(tests, a_noexec_folder_is_passed_over);
}
