// SPDX-License-Identifier: MIT
/* perf's generic events, which need no libpfm4. */
#include "arch/pmu.h"
#include "lib/pmu/event.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id

static const struct generic_event {
	const char *name, *alias;
	uint32_t type;
	uint64_t config;
	const char *description;
} generic_events[] = {
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "Processor cycles" },
	{ "instructions", "", HARDWARE(INSTRUCTIONS), "Instructions retired" },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS),
	  "Branches retired" },
	{ "branch-misses", "", HARDWARE(BRANCH_MISSES),
	  "Branches mispredicted" },
	{ "cache-references", "", HARDWARE(CACHE_REFERENCES),
	  "Accesses to a cache, usually the last level" },
	{ "cache-misses", "", HARDWARE(CACHE_MISSES), "Misses in that cache" },
	{ "bus-cycles", "", HARDWARE(BUS_CYCLES), "Bus cycles" },
	{ "ref-cycles", "", HARDWARE(REF_CPU_CYCLES),
	  "Cycles at a fixed frequency" },
	{ "stalled-cycles-frontend", "idle-cycles-frontend",
	  HARDWARE(STALLED_CYCLES_FRONTEND), "Cycles stalled at issue" },
	{ "stalled-cycles-backend", "idle-cycles-backend",
	  HARDWARE(STALLED_CYCLES_BACKEND), "Cycles stalled at retirement" },
	{ "task-clock", "", SOFTWARE(TASK_CLOCK),
	  "Nanoseconds that threads ran" },
	{ "cpu-clock", "", SOFTWARE(CPU_CLOCK),
	  "The same, by each processor's timer" },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS), "Page faults" },
	{ "minor-faults", "", SOFTWARE(PAGE_FAULTS_MIN),
	  "Page faults without I/O" },
	{ "major-faults", "", SOFTWARE(PAGE_FAULTS_MAJ),
	  "Page faults with I/O" },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES),
	  "Context switches" },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS),
	  "Moves to another processor" },
	{ "alignment-faults", "", SOFTWARE(ALIGNMENT_FAULTS),
	  "Misaligned accesses that the kernel fixed" },
	{ "emulation-faults", "", SOFTWARE(EMULATION_FAULTS),
	  "Instructions that the kernel emulated" },
};

static const char *const caches[] = {
	[PERF_COUNT_HW_CACHE_L1D] = "L1-dcache",
	[PERF_COUNT_HW_CACHE_L1I] = "L1-icache",
	[PERF_COUNT_HW_CACHE_LL] = "LLC",
	[PERF_COUNT_HW_CACHE_DTLB] = "dTLB",
	[PERF_COUNT_HW_CACHE_ITLB] = "iTLB",
	[PERF_COUNT_HW_CACHE_BPU] = "branch",
	[PERF_COUNT_HW_CACHE_NODE] = "node",
};

/* In the kernel's order of operations, each with its accesses and misses. */
static const char *const cache_counts[] = {
	"loads",	"load-misses", "stores",
	"store-misses", "prefetches",  "prefetch-misses",
};

#define N_CACHE_EVENTS (ARRAY_SIZE(caches) * ARRAY_SIZE(cache_counts))
#define CACHE_NAME_SIZE 32

/* Returns its config. */
static uint64_t name_cache_event(size_t index, char name[CACHE_NAME_SIZE])
{
	size_t cache = index / ARRAY_SIZE(cache_counts);
	size_t count = index % ARRAY_SIZE(cache_counts);

	snprintf(name, CACHE_NAME_SIZE, "%s-%s", caches[cache],
		 cache_counts[count]);
	return cache | count / 2 << 8 | count % 2 << 16;
}

static bool is_raw_code(const char *name)
{
	size_t digits =
		name[0] == 'r' ? strspn(name + 1, "0123456789abcdefABCDEF") : 0;

	return digits >= 1 && digits <= 16 && !name[1 + digits];
}

bool bctr_encode_generic(const char *name, struct event_code *code)
{
	for (size_t i = 0; name[0] && i < ARRAY_SIZE(generic_events); i++) {
		const struct generic_event *known = &generic_events[i];

		code->type = known->type;
		code->config = known->config;
		if (!strcasecmp(name, known->name) ||
		    !strcasecmp(name, known->alias))
			return true;
	}
	for (size_t i = 0; i < N_CACHE_EVENTS; i++) {
		char known[CACHE_NAME_SIZE];

		code->type = PERF_TYPE_HW_CACHE;
		code->config = name_cache_event(i, known);
		if (!strcasecmp(name, known))
			return true;
	}
	if (!is_raw_code(name))
		return false;
	code->type = PERF_TYPE_RAW;
	code->config = strtoull(name + 1, NULL, 16);
	return true;
}

int bctr_list_generic(name_visitor visit, void *arg)
{
	int result = 0;

	for (size_t i = 0; !result && i < ARRAY_SIZE(generic_events); i++)
		result = visit(generic_events[i].name,
			       generic_events[i].description, arg);
	for (size_t i = 0; !result && i < N_CACHE_EVENTS; i++) {
		char name[CACHE_NAME_SIZE];

		name_cache_event(i, name);
		result = visit(name, "A generic cache event", arg);
	}
	return result;
}

bool bctr_is_hardware(const struct event_code *code)
{
	return code->type != PERF_TYPE_SOFTWARE &&
	       code->type != PERF_TYPE_TRACEPOINT &&
	       code->type != PERF_TYPE_BREAKPOINT && !code->is_off_core;
}

bool bctr_is_share_of_slots(const struct event_code *code)
{
	return code->type == PERF_TYPE_RAW && IS_TOP_DOWN_METRIC(code->config);
}
