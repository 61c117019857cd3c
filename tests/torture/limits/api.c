// SPDX-License-Identifier: MIT
/*
 * Each limit of the API: what is at it is taken, and what is past it is refused
 * by name, in a second of CPU time and with little memory to spare.
 */
#include "tests/jit/bytecode.h"
#include "tests/support/process.h"

#include <benchctr/jit.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#define MIB ((size_t)1 << 20)
#define HUGE_TEXT (100 * MIB)

#define OPTIONS(type, ...) \
	(&(struct type){ .size = sizeof(struct type), __VA_ARGS__ })

#define assert_refused(call, error, limit)        \
	do {                                      \
		begin_refusal(16 * MIB);          \
		assert_fails(call, error, limit); \
		end_refusal();                    \
	} while (0)

static bctr_id earlier;
static clock_t began;
static struct rlimit uncapped;

static void begin_refusal(size_t spare)
{
	struct rlimit cap;

	earlier = earlier ?: must_register("counted", "earlier");
	bctr_add(earlier, 42);
	getrlimit(RLIMIT_AS, &uncapped);
	cap = uncapped;
	cap.rlim_cur = process_status("VmSize") * 1024 + spare;
	ck_assert_int_eq(setrlimit(RLIMIT_AS, &cap), 0);
	began = clock();
}

static void end_refusal(void)
{
	static uint64_t total;

	ck_assert_int_lt(clock() - began, CLOCKS_PER_SEC);
	ck_assert_uint_eq(bctr_read(earlier), total += 42);
	setrlimit(RLIMIT_AS, &uncapped);
}

static const char *text_of(size_t length)
{
	static char *text;

	text = text ?: memset(calloc(1, HUGE_TEXT + 1), 'x', HUGE_TEXT);
	return text + HUGE_TEXT - length;
}

/* Of any size, as it is never touched. */
static void *zeros(size_t size)
{
	void *start =
		mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ck_assert_ptr_ne(start, MAP_FAILED);
	return start;
}

static int64_t zero(void *arg)
{
	return 0;
}

START_TEST(names)
{
	const char *group = text_of(_i ? HUGE_TEXT : 256);
	const char *name = text_of(_i ? HUGE_TEXT : 4096);
	const char *filter = text_of(_i ? HUGE_TEXT : 65537);
	struct bctr_snapshot *snapshot;
	struct bctr_window *window;
	struct bctr_family family;
	bctr_id id;

	must_register(text_of(255), text_of(4095));
	assert_refused(bctr_register(group, "a", &id), ENAMETOOLONG, "255");
	assert_refused(bctr_register("a", name, &id), ENAMETOOLONG, "4095");
	assert_refused(bctr_gauge_register("a", name, zero, NULL), ENAMETOOLONG,
		       "4095");
	assert_refused(bctr_window_begin(name, &window), ENAMETOOLONG, "4095");
	assert_refused(bctr_perf_map_add(name, 1, name), ENAMETOOLONG, "4095");
	assert_refused(bctr_family_register("a", "b", 1,
					    OPTIONS(bctr_family_options,
						    .labels = &name),
					    &family),
		       ENAMETOOLONG, "4095");
	assert_refused(bctr_dumper_start(DUMP_OPTIONS(.output = name), NULL),
		       ENAMETOOLONG, "4095");
	assert_refused(bctr_events_add(text_of(_i ? HUGE_TEXT : 128)), EINVAL,
		       "127");

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	assert_ok(bctr_snapshot_filter(snapshot, text_of(65536)));
	assert_refused(bctr_snapshot_filter(snapshot, filter), E2BIG, "65536");
	assert_refused(bctr_dumper_start(DUMP_OPTIONS(.filter = filter), NULL),
		       E2BIG, "65536");
}
END_TEST

START_TEST(slots)
{
	struct bctr_type_profile types;
	struct bctr_family family;
	bctr_id id;

	assert_refused(bctr_family_register("a", "b", -1u, NULL, &family),
		       ENOSPC, "1048576");
	assert_refused(bctr_family_register("a", "b", 1048574, NULL, &family),
		       ENOSPC, "1048576");
	assert_refused(bctr_init(OPTIONS(bctr_options, .capacity = 1048577)),
		       EINVAL, "1048576");
	assert_refused(bctr_type_profile_register(
			       "a", "c",
			       OPTIONS(bctr_type_profile_options, .rows = 257),
			       &types),
		       E2BIG, "256");
	assert_ok(bctr_type_profile_register(
		"a", "c", OPTIONS(bctr_type_profile_options, .rows = 256),
		&types));
	assert_ok(bctr_family_register("a", "b", 1048574 - 258 - 2, NULL,
				       &family));
	id = must_register("the", "last");
	ck_assert_uint_eq(id, 1048575);
	bctr_inc(id);
	assert_refused(bctr_register("one", "more", &id), ENOSPC, "1048576");
	ck_assert_uint_eq(bctr_read(must_register("the", "last")), 1);
}
END_TEST

START_TEST(events_and_dumpers)
{
	char *many = malloc(HUGE_TEXT + 1), *end = many;
	struct bctr_region *region;

	while (end < many + HUGE_TEXT - 3)
		end = stpcpy(end, "cs,");
	assert_refused(bctr_events_add(many), E2BIG, "64");
	assert_refused(bctr_region_new(many, &region), E2BIG, "64");
	assert_refused(bctr_region_new(end - 3 * 65L, &region), E2BIG, "64");
	assert_ok(bctr_region_new(end - 3 * 64L, &region));

	assert_refused(bctr_dumper_start(DUMP_OPTIONS(.interval_ns = 999999),
					 NULL),
		       EINVAL, "1 ms");
	for (int i = 0; i < 16; i++)
		start_dumper(.flags = BCTR_DUMP_NO_LAST);
	assert_refused(bctr_dumper_start(NULL, NULL), ENOSPC, "16");
}
END_TEST

START_TEST(stubs_and_graphs)
{
	const struct bctr_incr *incrs = zeros(1024 * MIB);
	struct bctr_graph *graph;

	ck_assert_int_ge(bctr_emit_add(NULL, 0, NULL, incrs, 65536, NULL), 0);
	assert_refused(bctr_emit_add(NULL, 0, NULL, incrs, 65537, NULL), E2BIG,
		       "65536");
	assert_refused(bctr_emit_add(NULL, 0, NULL, incrs, 64 * MIB, NULL),
		       E2BIG, "65536");
	assert_refused(bctr_graph_new((1 << 27) + 1, &graph), E2BIG,
		       "134217728");
}
END_TEST

START_TEST(programs)
{
	struct insn frame[] = { INSN(ST | MEM | B, R10, 0, -32768, 0),
				INSN(ALU64 | MOV | K, R0, 0, 0, 0), EXIT_INSN };
	const struct insn past[] = { INSN(ALU64 | MOV | X, R1, R10, 0, 0),
				     INSN(ALU64 | ADD | K, R1, 0, 0, -32769),
				     INSN(ST | MEM | B, R1, 0, 0, 0), frame[1],
				     EXIT_INSN };
	const void *insns = zeros(65536 * MIB);
	struct bctr_program *program;

	assert_refused(bctr_jit_load(insns, 8000008, NULL, &program), E2BIG,
		       "1000000");
	assert_refused(bctr_jit_load(insns, 65536 * MIB, NULL, &program), E2BIG,
		       "1000000");
	assert_refused(bctr_jit_load(past, sizeof(past), NULL, &program), E2BIG,
		       "32");
	assert_refused(bctr_jit_load(frame, sizeof(frame),
				     OPTIONS(bctr_jit_options,
					     .stack_size = 4096 * MIB + 1),
				     &program),
		       EINVAL, "4 GiB");
	assert_ok(bctr_jit_load(
		frame, sizeof(frame),
		OPTIONS(bctr_jit_options, .stack_size = 4096 * MIB), &program));
}
END_TEST

START_TEST(a_first_read_with_no_address_space_left)
{
	begin_refusal(0);
	while (mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
	       MAP_FAILED)
		;
	end_refusal();
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, names, 0, 2);
	tcase_add_test(tests, slots);
	tcase_add_test(tests, events_and_dumpers);
	tcase_add_test(tests, stubs_and_graphs);
	tcase_add_test(tests, programs);
	tcase_add_test(tests, a_first_read_with_no_address_space_left);
}
