// SPDX-License-Identifier: MIT
/* What it costs a region to read its events. */
#include "tests/bench/regions.h"
#include "tests/bench/sections.h"

#include <benchctr/benchctr.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct event_pair pairs[] = {
	{ "task-clock:u,page-faults:u",
	  { "perf::TASK-CLOCK", "perf::PAGE-FAULTS" },
	  PERF_TYPE_SOFTWARE,
	  { PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_PAGE_FAULTS } },
	{ "instructions:u,cycles:u",
	  { "perf::INSTRUCTIONS", "perf::CYCLES" },
	  PERF_TYPE_HARDWARE,
	  { PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES } },
};

static void *open_bare(const struct event_pair *pair)
{
	int *fds = bench_calloc(EVENTS, sizeof(*fds));

	for (int i = 0; i < EVENTS; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = pair->type,
			.config = pair->configs[i],
			.read_format = PERF_FORMAT_GROUP |
				       PERF_FORMAT_TOTAL_TIME_ENABLED |
				       PERF_FORMAT_TOTAL_TIME_RUNNING,
			.disabled = i == 0,
			.exclude_kernel = 1,
			.exclude_hv = 1,
		};

		fds[i] = syscall(SYS_perf_event_open, &attr, 0, -1,
				 i ? fds[0] : -1, 0);
		if (fds[i] < 0)
			bench_die("cannot open %s: %s", pair->list,
				  strerror(errno));
	}
	if (ioctl(fds[0], PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP))
		bench_die("cannot enable %s: %s", pair->list, strerror(errno));
	return fds;
}

static uint64_t read_bare(void *handle, uint64_t rounds)
{
	struct {
		uint64_t n, enabled_ns, running_ns, counts[EVENTS];
	} begin, end;
	int leader = *(int *)handle;
	uint64_t growth = 0;

	while (rounds--) {
		/* Not read(), whose cancellation point would flatter us. */
		if (syscall(SYS_read, leader, &begin, sizeof(begin)) < 0 ||
		    syscall(SYS_read, leader, &end, sizeof(end)) < 0)
			bench_die("cannot read a group: %s", strerror(errno));
		growth += end.counts[0] - begin.counts[0];
	}
	return growth;
}

static void close_bare(void *handle)
{
	int *fds = handle;

	for (int i = 0; i < EVENTS; i++)
		close(fds[i]);
	free(fds);
}

static const struct reader bare_reader = { open_bare, read_bare, close_bare };

static void *open_region(const struct event_pair *pair)
{
	struct bctr_region *region;

	bench_check(bctr_region_new(pair->list, &region));
	return region;
}

static uint64_t read_region(void *region, uint64_t rounds)
{
	uint64_t before = bctr_region_event(region, 0)->total;

	while (rounds--) {
		if (bctr_region_begin(region) || bctr_region_end(region))
			bench_die("%s", bctr_last_error());
	}
	return bctr_region_event(region, 0)->total - before;
}

static void close_region(void *region)
{
	bctr_region_free(region);
}

static const struct reader region_reader = { open_region, read_region,
					     close_region };

struct reading {
	const struct reader *reader;
	const struct event_pair *pair;
	pthread_key_t handle;
	uint64_t growth;
};

static void setup_reading(void *state)
{
	struct reading *reading = state;

	if (pthread_key_create(&reading->handle, reading->reader->close))
		bench_die("cannot create a thread key");
}

static void run_reading(void *state, uint64_t rounds)
{
	struct reading *reading = state;
	void *handle = pthread_getspecific(reading->handle);

	/* A thread's first call is its warm-up, which is not timed. */
	if (!handle) {
		handle = reading->reader->open(reading->pair);
		pthread_setspecific(reading->handle, handle);
	}
	reading->growth += reading->reader->read_twice(handle, rounds);
}

/* At least a nanosecond passes between two reads, and an instruction runs. */
static bool verify_reading(void *state, uint64_t rounds)
{
	return ((const struct reading *)state)->growth >= rounds;
}

static void compare(const struct event_pair *pair, const char *name,
		    const struct reader *reference, double target)
{
	struct reading theirs = { .reader = reference, .pair = pair };
	struct reading ours = { .reader = &region_reader, .pair = pair };
	const struct bench_case cases[] = {
		{ name, setup_reading, run_reading, verify_reading, &theirs },
		{ "bctr_region_begin() or _end()", setup_reading, run_reading,
		  verify_reading, &ours },
	};
	const struct bench_row rows[] = { { &cases[0], 0, 0 },
					  { &cases[1], target, 0 } };
	char title[80];
	const struct bench_table table = {
		.title = title,
		.rows = rows,
		.n_rows = ARRAY_SIZE(rows),
		.unit = "ns",
		.ns_per_unit = 1,
		.ops_per_round = 2,
	};

	snprintf(title, sizeof(title), "One read of %s.", pair->list);
	bench_run_table(&table);
	pthread_key_delete(theirs.handle);
	pthread_key_delete(ours.handle);
}

/* Says why not, if they do not. */
static bool events_open(const struct event_pair *pair)
{
	struct bctr_region *region = open_region(pair);
	bool open = true;

	for (int i = 0; open && i < EVENTS; i++) {
		const struct bctr_event *event = bctr_region_event(region, i);

		open = event->status != BCTR_EVENT_UNAVAILABLE;
		if (!open)
			printf("Not measured, %s: %s.\n\n", pair->list,
			       event->why);
	}
	bctr_region_free(region);
	return open;
}

static void compare_with_papi(const struct event_pair *pair)
{
#ifdef HAVE_PAPI_SDE
	const char *refusal = papi_refusal(pair);

	if (refusal)
		printf("Not measured, PAPI_read() of %s: %s.\n\n", pair->list,
		       refusal);
	else
		compare(pair, "PAPI_read()", &papi_reader, 1.0);
#else
	puts("Not measured, PAPI_read(): configure found no PAPI.\n");
#endif
}

void bench_regions(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		if (!events_open(&pairs[i]))
			continue;
		compare(&pairs[i], "bare group read", &bare_reader, 1.1);
		compare_with_papi(&pairs[i]);
	}
}
