// SPDX-License-Identifier: MIT
/* Reading live processes, and the cores that the kernel and gdb write. */
#include "tests/store/found.h"

#include <sys/prctl.h>

static void assert_found_subject(void)
{
	ck_assert_uint_eq(found.n, 1);
	ck_assert_uint_eq(found.total, 1100);
	ck_assert_uint_eq(found.n_missing, 0);
}

static bool build_subject(bool is_static)
{
	const char *library = is_static ? LIBRARIES "/libbenchctr.a" :
					  LIBRARIES "/libbenchctr.so";

	if (UNDER_ASAN || access(library, F_OK)) {
		report_skip(
			"this build has no such library without a sanitizer");
		return false;
	}
	ck_assert(!system(is_static ? BUILD_SUBJECT
				  " -static -Wl,--gc-sections" :
				      BUILD_SUBJECT " -Wl,-rpath," LIBRARIES));
	return true;
}

static pid_t start_subject(bool has_store)
{
	struct rlimit core;
	pid_t child = fork();

	if (child) {
		wait_for_text("said", "ready", 1);
		return child;
	}
	getrlimit(RLIMIT_CORE, &core);
	core.rlim_cur = core.rlim_max;
	setrlimit(RLIMIT_CORE, &core);
	redirect_to_file(STDOUT_FILENO, "said");
	if (has_store)
		setenv("BENCHCTR_OUTPUT", OUT, 1);
	_exit(execl("./subject", "subject", NULL));
}

static void read_core_of_gdb(pid_t pid)
{
	char command[80];

	if (system("command -v gcore >/dev/null")) {
		report_skip("gdb is not installed");
		return;
	}
	snprintf(command, sizeof(command),
		 "gcore %d >gdb.log 2>&1 && mv core.%d by-gdb", pid, pid);
	ck_assert_msg(!system(command), "%.1000s", read_file("gdb.log"));
	assert_ok(bctr_outside_core("by-gdb", collecting(0)));
	assert_found_subject();
}

static void read_core_of_kernel(pid_t pid, bool has_store)
{
	char path[32];
	int status;

	kill(pid, SIGSEGV);
	waitpid(pid, &status, 0);
	snprintf(path, sizeof(path), "core.%d", pid);
	rename(path, "core");
	if (access("core", F_OK)) {
		report_skip(
			"the kernel writes no core into the current folder");
		return;
	}
	assert_ok(bctr_outside_core("core", collecting(0)));
	assert_found_subject();
	ck_assert_uint_eq(found.n_abrupt, 1);
	ck_assert(has_store ? !unlink(store_path()) :
			      !truncate("core", 300000));
	assert_fails(bctr_outside_core("core", collecting(0)), ENODATA,
		     "counters");
}

START_TEST(a_stripped_program_is_read_alive_and_in_its_cores)
{
	pid_t pid;

	if (skip_reading_memory() || !build_subject(_i / 2))
		return;
	pid = start_subject(_i % 2);
	ck_assert_uint_eq(count_stores(), _i % 2);
	assert_ok(bctr_outside_process(pid, collecting(0)));
	assert_found_subject();
	read_core_of_gdb(pid);
	read_core_of_kernel(pid, _i % 2);
}
END_TEST

START_TEST(a_child_never_shows_its_parents_counts)
{
	pid_t child;

	if (skip_reading_memory())
		return;
	count_ops(100);
	/* As between a fork and its hooks, or a vfork() and its exec. */
	child = _Fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		pause();
	}
	assert_fails(bctr_outside_process(child, collecting(0)), ENODATA,
		     "has not used it");
	kill(child, SIGKILL);
}
END_TEST

static _Atomic uint64_t *tally;
static bool has_store, is_wide;
static bctr_id first, last;

static void *count_at_both_ends(void *unused)
{
	bctr_add(first, 10);
	bctr_add(last, 10);
	return NULL;
}

static void churn(void)
{
	struct bctr_family wide;
	pthread_t thread;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (has_store)
		start_dumper(.output = OUT);
	first = must_register("vm", "ops");
	if (is_wide)
		assert_ok(bctr_family_register("vm", "wide", 300000, NULL,
					       &wide));
	last = must_register("vm", "last");
	while (!pthread_create(&thread, NULL, count_at_both_ends, NULL)) {
		pthread_join(thread, NULL);
		*tally += 10;
	}
}

/* Returns its total, which the threads' shares add up to. */
static uint64_t check_counter(const char *name, uint64_t least)
{
	uint64_t total = must_find(found.last, "vm", name)->total, shares = 0;
	const struct bctr_snapshot *share;

	ck_assert_uint_ge(total, least);
	ck_assert_uint_le(total, *tally + 10);
	for (size_t i = 0; (share = bctr_snapshot_thread(found.last, i)); i++)
		if (bctr_snapshot_find(share, "vm", name))
			shares += must_find(share, "vm", name)->total;
	ck_assert_uint_eq(shares, total);
	return total;
}

START_TEST(totals_from_outside_never_dip_as_threads_end)
{
	uint64_t before = 0;
	pid_t child;

	has_store = _i % 2;
	is_wide = _i / 2;
	if (!has_store && skip_reading_memory())
		return;
	tally = map_shared(sizeof(*tally));
	child = start_child(churn);
	while (!*tally)
		usleep(100);
	while (*tally < 10 * 3000) {
		const struct bctr_outside_options *options =
			collecting(BCTR_OUTSIDE_THREADS);
		uint64_t least = *tally;

		assert_ok(has_store ? bctr_outside_stores(OUT, options) :
				      bctr_outside_process(child, options));
		ck_assert_uint_eq(found.n_ended, 0);
		before = check_counter("ops", least > before ? least : before);
		check_counter("last", least);
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(
		tests, a_stripped_program_is_read_alive_and_in_its_cores, 0, 4);
	tcase_add_test(tests, a_child_never_shows_its_parents_counts);
	tcase_add_loop_test(tests, totals_from_outside_never_dip_as_threads_end,
			    0, 4);
}
