// SPDX-License-Identifier: MIT
/* The table of counters, by id. It grows in chunks, which never move. */
#include "lib/core/counters.h"
#include "lib/base/pages.h"

#include <benchctr/init.h>

#define COUNTERS_PER_CHUNK 1024
#define CHUNK_SIZE (COUNTERS_PER_CHUNK * sizeof(struct counter))

/* Sets a pointer that is NULL. Returns whether it was. */
static bool fill_counter(void *place, const void *value)
{
	const void *empty = NULL;

	/* Publishes it, or sees all that came before it. Pairs with itself. */
	return !__atomic_load_n((const void **)place, __ATOMIC_SEQ_CST) &&
	       __atomic_compare_exchange_n((const void **)place, &empty, value,
					   false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

static struct counter *counter_chunks[BCTR_MAX_CAPACITY / COUNTERS_PER_CHUNK];
atomic_bool bctr_has_ranges;
static _Atomic uint64_t slots_in_use = 1;

size_t bctr_slots_in_use(void)
{
	/* Before the counters are read. Pairs with raise_to(). */
	return load_acquire(&slots_in_use);
}

struct counter *bctr_counter(bctr_id id)
{
	return &counter_chunks[id / COUNTERS_PER_CHUNK]
			      [id % COUNTERS_PER_CHUNK];
}

bool bctr_counters_reserve(bctr_id first, bctr_id last)
{
	for (size_t i = first / COUNTERS_PER_CHUNK;
	     i <= last / COUNTERS_PER_CHUNK; i++) {
		struct counter *chunk;

		/* Before the chunk is used. Pairs with fill_counter(). */
		if (__atomic_load_n(&counter_chunks[i], __ATOMIC_ACQUIRE))
			continue;
		chunk = bctr_map(CHUNK_SIZE);
		if (!chunk)
			return false;
		if (!fill_counter(&counter_chunks[i], chunk))
			bctr_unmap(chunk, CHUNK_SIZE);
	}
	return true;
}

void bctr_counters_add(bctr_id last, const char *group, const char *name,
		       struct family *family)
{
	for (bctr_id id = family ? family->first : last; id <= last; id++) {
		struct counter *counter = bctr_counter(id);

		fill_counter(&counter->group, group);
		fill_counter(&counter->name, name);
		if (family)
			fill_counter(&counter->family, family);
	}
	/* Publishes the counters, to bctr_slots_in_use(). */
	tsan_release(&slots_in_use);
	raise_to(&slots_in_use, last + 1);
}
