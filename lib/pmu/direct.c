// SPDX-License-Identifier: MIT
/* Reading counters without a system call: rdpmc, or the target's like of it. */
#include "lib/pmu/direct.h"
#include "arch/pmu.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

void bctr_direct_open(struct direct_reader *reader,
		      const struct descriptor *descriptors, size_t n)
{
	reader->n = 0;
	while (CAN_READ_COUNTERS && reader->n < n) {
		struct perf_event_mmap_page *page =
			mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED,
			     descriptors[reader->n].fd, 0);

		if (page == MAP_FAILED)
			break;
		reader->pages[reader->n++] = page;
		if (!page->cap_user_rdpmc) {
			bctr_direct_close(reader);
			return;
		}
	}
	if (reader->n < n)
		bctr_direct_close(reader);
}

void bctr_direct_close(struct direct_reader *reader)
{
	while (reader->n)
		munmap((void *)reader->pages[--reader->n], getpagesize());
}

/*
 * The kernel changes the page only while this thread is interrupted, so only
 * the compiler need be held back.
 */
static bool read_one(const struct direct_reader *reader, size_t i,
		     struct group_reading *reading)
{
	const volatile struct perf_event_mmap_page *page = reader->pages[i];
	uint32_t version;

	do {
		unsigned int index, unused_bits;

		version = page->lock;
		/* Before the reads. Pairs with the kernel's update. */
		atomic_signal_fence(memory_order_seq_cst);
		index = page->index;
		reading->enabled_ns = page->time_enabled;
		reading->running_ns = page->time_running;
		/* Scaling needs the times of now, and the page's are older. */
		if (!page->cap_user_rdpmc || !index ||
		    reading->enabled_ns != reading->running_ns)
			return false;
		unused_bits = 64 - page->pmc_width;
		reading->counts[i] =
			page->offset +
			((int64_t)(read_counter(index - 1) << unused_bits) >>
			 unused_bits);
		/* After the reads. Pairs with the kernel's update. */
		atomic_signal_fence(memory_order_seq_cst);
	} while (page->lock != version);
	return true;
}

bool bctr_direct_read(const struct direct_reader *reader,
		      struct group_reading *reading)
{
	for (size_t i = 0; i < reader->n; i++)
		if (!read_one(reader, i, reading))
			return false;
	return reader->n;
}
