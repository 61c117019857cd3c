// SPDX-License-Identifier: MIT
/*
 * Whatever runs out, and whenever, the host is unharmed, and the result is
 * exact or says what is missing. Each limit is raised in steps until all fits.
 */
#include "lib/store/layout.h"
#include "tests/store/tally.h"

#include <linux/capability.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#define NOBODY 65534
#define MAX_STEPS 200

static void (*before_dumper)(void), (*after_dumper)(void);
static size_t step;
static bool *was_refused;

static void *count_once(void *unused)
{
	add_tallied(1, 10);
	return NULL;
}

static void work(void)
{
	uint64_t others = tally->finished[1];
	bctr_id id;

	for (size_t i = 0; i < N_TALLIED; i += 2)
		add_tallied(i, 1);
	/* Enough for a fold. */
	for (int i = 0; i < 70; i++)
		try_thread(count_once, NULL);
	if (!bctr_register("vm", "1", &id) &&
	    bctr_read(id) != tally->finished[1] - others)
		abort();
}

static void fork_and_wait(void (*run)(void))
{
	pid_t child = fork();
	int status;

	if (!child) {
		run();
		_exit(0);
	}
	if (waitpid(child, &status, 0) != child || status)
		abort();
}

static void be_host(void)
{
	uint64_t own;
	bctr_id id;

	if (before_dumper)
		before_dumper();
	*was_refused = bctr_dumper_start(DUMP_OPTIONS(.output = OUT), NULL);
	bctr_dump_flush();
	if (after_dumper)
		after_dumper();
	work();
	own = tally->finished[0];
	fork_and_wait(work);
	if (!bctr_register("vm", "0", &id) && bctr_read(id) != own)
		abort();
	add_tallied(0, 5);
}

static bool is_exact(void)
{
	was_refused = was_refused ?: map_shared(sizeof(*was_refused));
	begin_tally();
	run_and_lose(be_host);
	return !*was_refused && check_tally(step) == EXACT &&
	       tally->finished[1] == 1400;
}

static void raise_until_exact(void (*prepare)(void))
{
	if (skip_threads_after_fork())
		return;
	for (step = 0; step < MAX_STEPS; step++) {
		if (prepare)
			prepare();
		if (is_exact())
			break;
	}
	ck_assert_msg(step > 0 && step < MAX_STEPS, "exact at step %zu", step);
}

static void map_to_root(const char *path, unsigned int id)
{
	int fd = open(path, O_WRONLY);

	dprintf(fd, "0 %u 1", id);
	close(fd);
}

static bool mount_own_tmpfs(void)
{
	unsigned int user = geteuid(), group = getegid();

	if (unshare(CLONE_NEWNS)) {
		if (unshare(CLONE_NEWNS | CLONE_NEWUSER))
			return false;
		map_to_root("/proc/self/uid_map", user);
		dprintf(open("/proc/self/setgroups", O_WRONLY), "deny");
		map_to_root("/proc/self/gid_map", group);
	}
	return !mount("", "/", "", MS_REC | MS_PRIVATE, NULL) &&
	       !mount("tmpfs", getenv("BENCHCTR_STORES"), "tmpfs", 0, "size=1");
}

static void resize_tmpfs(void)
{
	char options[32];

	begin_tally();
	snprintf(options, sizeof(options), "nr_blocks=%zu",
		 1 + step + step * step / 16);
	ck_assert_int_eq(mount("", getenv("BENCHCTR_STORES"), "", MS_REMOUNT,
			       options),
			 0);
}

START_TEST(a_full_tmpfs)
{
	if (mount_own_tmpfs())
		raise_until_exact(resize_tmpfs);
	else
		report_skip("it may not mount a tmpfs");
}
END_TEST

static void set_limit(int resource, size_t bytes)
{
	setrlimit(resource, &(struct rlimit){ bytes, bytes });
}

static void limit_file_size(void)
{
	set_limit(RLIMIT_FSIZE,
		  (1 << 20) + (step + step * step / 16) * STORE_SPAN);
}

static void limit_addresses(void)
{
	set_limit(RLIMIT_AS, (process_status("VmSize") << 10) + (step << 19));
}

static void lock_memory(void)
{
	struct __user_cap_header_struct header = {
		.version = _LINUX_CAPABILITY_VERSION_3
	};
	struct __user_cap_data_struct sets[2];
	pthread_attr_t small;

	/* The dump thread's stack is locked too. */
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 256 << 10);
	pthread_setattr_default_np(&small);
	set_limit(RLIMIT_MEMLOCK, (step + 1) << 18);
	syscall(SYS_capget, &header, sets);
	sets[0].effective &= ~(1u << CAP_IPC_LOCK);
	syscall(SYS_capset, &header, sets);
	if (mlockall(MCL_FUTURE))
		abort();
}

START_TEST(a_limit_on_file_size)
{
	before_dumper = limit_file_size;
	raise_until_exact(NULL);
}
END_TEST

START_TEST(a_limit_on_memory)
{
	if (UNDER_ASAN) {
		report_skip("AddressSanitizer needs its addresses");
		return;
	}
	*(_i % 2 ? &after_dumper : &before_dumper) = _i / 2 ? lock_memory :
							      limit_addresses;
	raise_until_exact(NULL);
}
END_TEST

static void serve_in_a_jail(void)
{
	for (int fd = 0; fd < 1024; fd++)
		close(fd);
	if (chroot("jail") || chdir("/") || setgid(NOBODY) || setuid(NOBODY))
		abort();
	for (int i = 0; i < 3; i++)
		fork_and_wait(work);
	work();
}

static void start_server(void)
{
	start_dumper(.output = OUT);
	let_dumpers_settle();
	fork_and_wait(serve_in_a_jail);
}

START_TEST(workers_of_a_child_that_has_given_up_everything)
{
	if (skip_unless_root() || skip_threads_after_fork())
		return;
	begin_tally();
	ck_assert_int_eq(mkdir("jail", 0755), 0);
	if (_i)
		run_and_lose(start_server);
	else
		run_child(start_server);
	ck_assert_int_eq(check_tally(0), EXACT);
	ck_assert_uint_eq(tally->finished[1], 2800);
	ck_assert_uint_eq(count_stores(), 0);
}
END_TEST

static pthread_barrier_t all_have_counted;

static void *count_and_meet(void *unused)
{
	count_ops(1);
	pthread_barrier_wait(&all_have_counted);
	return NULL;
}

START_TEST(locked_blocks_go_back_to_tmpfs)
{
	pthread_t threads[900];
	struct stat store;

	if (skip_unless_root())
		return;
	if (getenv("BENCHCTR_TEST_EMULATED")) {
		report_skip("qemu-user ignores MADV_REMOVE");
		return;
	}
	if (mlockall(MCL_FUTURE | MCL_ONFAULT)) {
		report_skip("it may not lock memory");
		return;
	}
	count_hundred();
	pthread_barrier_init(&all_have_counted, NULL, ARRAY_SIZE(threads));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		threads[i] = start_thread(count_and_meet, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		join_thread(threads[i]);
	ck_assert_uint_eq(bctr_read(must_register("vm", "ops")), 1000);
	ck_assert_int_eq(stat(store_path(), &store), 0);
	ck_assert_int_lt(store.st_blocks * 512 / getpagesize(), 600);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_full_tmpfs);
	tcase_add_test(tests, a_limit_on_file_size);
	tcase_add_loop_test(tests, a_limit_on_memory, 0, 4);
	tcase_add_loop_test(
		tests, workers_of_a_child_that_has_given_up_everything, 0, 2);
	tcase_add_test(tests, locked_blocks_go_back_to_tmpfs);
}
