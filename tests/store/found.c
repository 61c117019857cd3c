// SPDX-License-Identifier: MIT
#include "tests/store/found.h"

#include <glob.h>
#include <limits.h>
#include <sys/mman.h>

struct found found;

static int collect(struct bctr_snapshot *snapshot, void *unused)
{
	const struct bctr_counter *ops =
		bctr_snapshot_find(snapshot, "vm", "ops");

	found.n++;
	found.n_ended += bctr_snapshot_get_info(snapshot)->reason ==
			 BCTR_REASON_EXIT;
	found.n_abrupt += !!bctr_snapshot_find_note(snapshot, BCTR_NOTE_ENDING);
	found.n_missing +=
		!!bctr_snapshot_find_note(snapshot, BCTR_NOTE_MISSING);
	found.total += ops ? ops->total : 0;
	bctr_snapshot_free(found.last);
	found.last = snapshot;
	return 0;
}

const struct bctr_outside_options *collecting(uint32_t flags)
{
	static BCTR_SIZED(bctr_outside_options, options, .visit = collect);

	bctr_snapshot_free(found.last);
	found = (struct found){ 0 };
	options.flags = flags;
	return &options;
}

void read_stores(const char *output)
{
	assert_ok(bctr_outside_stores(output, collecting(0)));
}

size_t count_stores(void)
{
	return count_files(getenv("BENCHCTR_STORES"));
}

const char *store_path(void)
{
	static char path[PATH_MAX];
	glob_t paths;

	snprintf(path, sizeof(path), "%s/benchctr-*",
		 getenv("BENCHCTR_STORES"));
	ck_assert_int_eq(glob(path, 0, NULL, &paths), 0);
	snprintf(path, sizeof(path), "%s", paths.gl_pathv[0]);
	globfree(&paths);
	return path;
}

void count_ops(uint64_t n)
{
	BCTR_COUNT("vm", "ops", n);
}

void *count_ten(void *unused)
{
	count_ops(10);
	return NULL;
}

void run_and_lose(void (*run)(void))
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

void count_hundred(void)
{
	start_dumper(.output = OUT);
	count_ops(100);
}

void *map_shared(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	ck_assert_ptr_ne(pages, MAP_FAILED);
	return pages;
}

bool skip_reading_memory(void)
{
	if (!getenv("BENCHCTR_TEST_EMULATED"))
		return false;
	report_skip("/proc shows the emulator's memory");
	return true;
}

bool skip_unless_root(void)
{
	if (geteuid())
		report_skip("it takes root");
	return geteuid();
}
