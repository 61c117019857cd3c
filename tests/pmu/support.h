/* SPDX-License-Identifier: MIT */
#ifndef TESTS_PMU_SUPPORT_H
#define TESTS_PMU_SUPPORT_H

#include "tests/support/process.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define WORKERS 8
#define PAGES 2000
/* A thread's stack, its block, and code that it is the first to run. */
#define OWN_PAGES (UNDER_ASAN ? 100 : 24)

static inline bool perf_is_missing(void)
{
	struct bctr_region *region;
	bool missing;

	assert_ok(bctr_region_new("page-faults", &region));
	missing = bctr_region_event(region, 0)->status ==
		  BCTR_EVENT_UNAVAILABLE;
	if (missing)
		report_skip(bctr_region_event(region, 0)->why);
	bctr_region_free(region);
	return missing;
}

/* Its strings are good until the next call. */
static inline struct bctr_event read_event(const char *name)
{
	static struct bctr_snapshot *snapshot;

	bctr_snapshot_free(snapshot);
	if (bctr_snapshot_take(NULL, &snapshot) ||
	    !bctr_snapshot_find_event(snapshot, name))
		ck_abort_msg("no event %s", name);
	return *bctr_snapshot_find_event(snapshot, name);
}

static inline void assert_status(const char *name,
				 enum bctr_event_status status, const char *why)
{
	struct bctr_event event = read_event(name);

	ck_assert_int_eq(event.status, status);
	assert_contains(event.why ?: "", why);
}

/* So that the test's own work stays out of the events. */
static inline void exclude_this_thread(void)
{
	struct bctr_thread_options options = { sizeof(options),
					       .flags = BCTR_THREAD_EXCLUDED };

	assert_ok(bctr_thread_attach_with(&options));
}

__attribute__((no_sanitize_address)) static inline void touch_pages(size_t n)
{
	size_t page = getpagesize();
	char *memory = mmap(NULL, n * page, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, n * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < n; i++)
		((volatile char *)memory)[i * page] = 1;
	munmap(memory, n * page);
}

#define assert_faults(count, touched, threads)                             \
	do {                                                               \
		ck_assert_uint_ge(count, touched);                         \
		ck_assert_uint_le(count, (touched) + (threads)*OWN_PAGES); \
	} while (0)

static inline void limit_descriptors(rlim_t n)
{
	ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ n, n }), 0);
}

#endif
