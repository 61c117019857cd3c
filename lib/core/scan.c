// SPDX-License-Identifier: MIT
/*
 * A thread that bumps one of a million counters writes one page of 2,000.
 * Reading the others takes longer than such a thread lives, and gives each a
 * page table entry. So large scans ask the kernel which pages were written.
 *
 * A written page is in memory or in swap from then on, so no count is missed.
 * mincore() would not do: to it, a page in swap looks like one never touched.
 */
#include "lib/core/scan.h"
#include "lib/base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Below this, reading zeros is about as quick as asking. */
#define MIN_SLOTS_TO_ASK 65536

/* PAGEMAP_SCAN, of Linux 6.7, under names that newer headers do not have. */
struct page_query {
	uint64_t size, flags, start, end, walk_end;
	uint64_t regions, n_regions, max_pages;
	uint64_t inverted, all_of, any_of, reported;
};

#define QUERY_PAGES _IOWR('f', 16, struct page_query)
#define IS_PRESENT 0x08
#define IS_SWAPPED 0x10
#define IS_ZERO_PAGE 0x20

static atomic_bool kernel_lacks_query;

int bctr_pagemap_open(size_t slots)
{
	int saved_errno = errno, fd;

	/* A shared page can hold counts, and yet not be in our page tables. */
	if (bctr_store || slots < MIN_SLOTS_TO_ASK ||
	    load_relaxed(&kernel_lacks_query))
		return -1;
	/* Not /proc/self, which is empty once the main thread has ended. */
	fd = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/pagemap",
		     O_RDONLY | O_CLOEXEC);
	errno = saved_errno;
	return fd;
}

void bctr_pagemap_close(int pagemap)
{
	int saved_errno = errno;

	if (pagemap >= 0)
		syscall(SYS_close, pagemap);
	errno = saved_errno;
}

void bctr_scan_start(struct scan *scan, int pagemap, const uint64_t *base,
		     size_t first, size_t end)
{
	*scan = (struct scan){
		.base = base,
		.pagemap = first + MIN_SLOTS_TO_ASK <= end ? pagemap : -1,
		.unasked = first,
		.end = end,
	};
}

/* The slot at an address, or the nearest one. */
static size_t slot_at(const struct scan *scan, uint64_t address)
{
	uintptr_t base = (uintptr_t)scan->base;

	if (address < base)
		return 0;
	return min_size((address - base) / sizeof(uint64_t), scan->end);
}

/* Fetches the next regions. Returns false if the kernel does not tell. */
static bool ask_kernel(struct scan *scan)
{
	const size_t page = getpagesize();
	struct page_query query = {
		.size = sizeof(query),
		.start = (uintptr_t)(scan->base + scan->unasked) / page * page,
		.end = round_up((uintptr_t)(scan->base + scan->end), page),
		.regions = (uintptr_t)scan->regions,
		.n_regions = SCAN_REGIONS,
		.inverted = IS_ZERO_PAGE,
		.all_of = IS_ZERO_PAGE,
		.any_of = IS_PRESENT | IS_SWAPPED,
	};
	int saved_errno = errno;
	int n = ioctl(scan->pagemap, QUERY_PAGES, &query);

	if (n < 0 && (errno == ENOTTY || errno == ENOSYS))
		store_relaxed(&kernel_lacks_query, true);
	errno = saved_errno;
	if (n < 0)
		return false;
	for (int i = 0; i < n; i++)
		scan->pages +=
			(scan->regions[i].end - scan->regions[i].start) / page;
	scan->next_region = 0;
	scan->n_regions = n;
	return true;
}

bool bctr_scan_stretch(struct scan *scan)
{
	size_t next;

	if (scan->unasked >= scan->end)
		return false;
	if (scan->next_region == scan->n_regions) {
		/* An answer with room to spare was the last. */
		if (scan->n_regions % SCAN_REGIONS)
			return false;
		if (scan->pagemap < 0 || !ask_kernel(scan)) {
			scan->at = scan->unasked;
			scan->stop = scan->unasked = scan->end;
			return true;
		}
		if (!scan->n_regions) {
			scan->unasked = scan->end;
			return false;
		}
	}
	next = scan->next_region++;
	scan->at = max_u64(slot_at(scan, scan->regions[next].start),
			   scan->unasked);
	scan->stop = scan->unasked = slot_at(scan, scan->regions[next].end);
	return true;
}

uint64_t bctr_scan_count(struct scan *scan)
{
	do {
		while (scan->at < scan->stop) {
			uint64_t count = read_slot(scan->base, scan->at++);

			if (count) {
				scan->id = scan->at - 1;
				return count;
			}
			scan->at = bctr_skip_zeros(scan->base, scan->at,
						   scan->stop);
		}
	} while (bctr_scan_stretch(scan));
	return 0;
}
