// SPDX-License-Identifier: MIT
#include "tests/pmu/guest/guest.h"

#include <stdlib.h>
#include <sys/mman.h>

#define CODE_SIZE 4096
#define INSN_SIZE 4

#define SUBS_X0_1 0xf1000400u
#define B_NE(words) (0x54000001u | ((words)&0x7ffffu) << 5)
#define RET 0xd65f03c0u

struct loop make_loop(bctr_id id)
{
	/* So that each of its instructions runs. */
	const struct bctr_site site = { sizeof(site),
					.flags = BCTR_SITE_ATTACHED };
	const struct bctr_incr incr = { .id = id, .value = 1 };
	uint32_t *code = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int stub = 0;

	ck_assert_ptr_ne(code, MAP_FAILED);
	if (id) {
		stub = bctr_emit_add(code, CODE_SIZE / 2, &site, &incr, 1,
				     NULL) /
		       INSN_SIZE;
		ck_assert_int_gt(stub, 0);
	}
	code[stub] = SUBS_X0_1;
	code[stub + 1] = B_NE(-(stub + 1));
	code[stub + 2] = RET;
	ck_assert_int_eq(mprotect(code, CODE_SIZE, PROT_READ | PROT_EXEC), 0);
	bctr_flush_icache(code, CODE_SIZE);
	return (struct loop){ (void (*)(uint64_t))code, stub + LOOP_LENGTH };
}

void set_sysctl(const char *name, int value)
{
	char path[64];
	FILE *file;

	ck_assert_msg(
		getenv("BENCHCTR_TEST_GUEST"),
		"this changes kernel settings; run it with scripts/guest.sh --pmu");
	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);
	file = fopen(path, "w");
	ck_assert_ptr_nonnull(file);
	fprintf(file, "%d\n", value);
	ck_assert_int_eq(fclose(file), 0);
}

void reset_guest(void)
{
	set_sysctl("perf_event_paranoid", 2);
	set_sysctl("perf_user_access", 0);
}

const char *repeated(const char *name, int times)
{
	static char list[1024];
	char *end = list;

	ck_assert_uint_lt((strlen(name) + 1) * times, sizeof(list));
	for (int i = 0; i < times; i++)
		end = stpcpy(stpcpy(end, i ? "," : ""), name);
	return list;
}

/* A passing assertion writes to a file, which would be counted. */
struct bctr_snapshot *must_snapshot(void)
{
	struct bctr_snapshot *snapshot;

	if (bctr_snapshot_take(NULL, &snapshot))
		ck_abort_msg("%s", bctr_last_error());
	return snapshot;
}

void run_in_region(struct bctr_region *region, const struct loop *loop,
		   uint64_t rounds)
{
	int err = bctr_region_begin(region);

	loop->run(rounds);
	assert_ok(bctr_region_end(region));
	ck_assert_int_eq(err, 0);
}

struct bctr_region *must_make_region(const char *list)
{
	struct bctr_region *region;

	assert_ok(bctr_region_new(list, &region));
	return region;
}

const char *as_text(const struct bctr_snapshot *snapshot)
{
	FILE *file = fopen("text", "w");

	ck_assert_ptr_nonnull(file);
	assert_ok(bctr_snapshot_write(snapshot, file, NULL));
	ck_assert_int_eq(fclose(file), 0);
	return read_file("text");
}
