// SPDX-License-Identifier: MIT
/*
 * Each count is booked before it is made, and again after. So at any time a
 * total lies between what had ended before the read, and what has begun after.
 */
#include "tests/torture/soak/soak.h"

#include <inttypes.h>

static _Atomic uint64_t begun[CAPACITY], ended[CAPACITY];
static _Atomic uint64_t highest[CAPACITY]; /* that any reader has seen */
static _Atomic bctr_id last_booked;

bctr_id counter(const char *name)
{
	bctr_id id;

	must(bctr_register("soak", name, &id));
	return id;
}

/* Fences, as ThreadSanitizer takes no order from them. */
void book_before(bctr_id id, uint64_t n)
{
	bctr_id last = peek(&last_booked);

	check(id && id < CAPACITY);
	while (id > last &&
	       !atomic_compare_exchange_weak(&last_booked, &last, id))
		;
	bump(&begun[id], n);
	atomic_thread_fence(memory_order_release);
}

void book_after(bctr_id id, uint64_t n)
{
	atomic_thread_fence(memory_order_release);
	bump(&ended[id], n);
}

void count(bctr_id id, uint64_t n)
{
	booked(id, n, bctr_add(id, n));
}

static uint64_t floor_of(bctr_id id)
{
	uint64_t done = peek(&ended[id]), seen = peek(&highest[id]);

	atomic_thread_fence(memory_order_acquire);
	return done > seen ? done : seen;
}

static void check_total(bctr_id id, uint64_t floor, uint64_t total)
{
	uint64_t ceiling;

	atomic_thread_fence(memory_order_acq_rel);
	ceiling = peek(&begun[id]);
	if (total < floor || total > ceiling)
		fail("counter %u is %" PRIu64 ", not from %" PRIu64
		     " to %" PRIu64,
		     id, total, floor, ceiling);
	poke(&highest[id], total);
}

void read_one(bctr_id id)
{
	uint64_t floor = floor_of(id);

	check_total(id, floor, bctr_read(id));
}

/* Of the first *n ids; the caller frees it. */
static uint64_t *take_floors(size_t *n)
{
	uint64_t *floors;

	*n = peek(&last_booked) + 1;
	floors = calloc(*n, sizeof(*floors));
	check(floors);
	for (bctr_id id = 1; id < *n; id++)
		floors[id] = floor_of(id);
	return floors;
}

void read_everything(void)
{
	size_t n;
	uint64_t *floors = take_floors(&n);
	uint64_t *totals = calloc(n, sizeof(*totals));

	check(totals && bctr_read_all(totals, n) >= n);
	for (bctr_id id = 1; id < n; id++)
		if (floors[id])
			check_total(id, floors[id], totals[id]);
	free(totals);
	free(floors);
}

struct bctr_snapshot *take_snapshot(uint32_t flags)
{
	const struct bctr_snapshot_options options = {
		.size = sizeof(options),
		.filter = BOOKED,
		.flags = flags,
		.timeout_ns = BCTR_FOREVER,
	};
	const struct bctr_counter *row;
	struct bctr_snapshot *snapshot;
	size_t n;
	uint64_t *floors = take_floors(&n);

	must(bctr_snapshot_take(&options, &snapshot));
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++) {
		check_total(row->id, row->id < n ? floors[row->id] : 0,
			    row->total);
		check(!(row->flags & BCTR_COUNTER_INEXACT));
		if (row->id < n)
			floors[row->id] = 0;
	}
	for (bctr_id id = 1; id < n; id++)
		if (floors[id])
			fail("a snapshot lacks counter %u", id);
	free(floors);
	return snapshot;
}

/* What a step does only by chance, or only if it wins a race. */
static struct {
	const char *what;
	atomic_bool seen;
} outcomes[] = {
	{ .what = "a first count in a destructor" },
	{ .what = "an exit in managed code" },
	{ .what = "a pthread_cancel" },
	{ .what = "a count in a signal handler" },
	{ .what = "a cancelled poll" },
	{ .what = "a call on its target" },
	{ .what = "a call by proxy" },
	{ .what = "a label" },
	{ .what = "a gauge's sample" },
	{ .what = "interval" },
	{ .what = "signal" },
	{ .what = "request" },
	{ .what = "window" },
	{ .what = "exit" },
};

void happened(const char *what)
{
	size_t i = 0;

	while (strcmp(outcomes[i].what, what) != 0)
		check(++i < ARRAY_SIZE(outcomes));
	poke(&outcomes[i].seen, true);
}

const char *not_yet_happened(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(outcomes); i++)
		if (!peek(&outcomes[i].seen))
			return outcomes[i].what;
	return NULL;
}
