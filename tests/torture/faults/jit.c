// SPDX-License-Identifier: MIT
/* Loading, running and profiling. */
#include "tests/jit/bytecode.h"
#include "tests/torture/faults/scenario.h"

#include <benchctr/jit.h>
#include <benchctr/profile_write.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const struct insn sum_to_r2[] = {
	INSN(ALU64 | MOV | K, R0, 0, 0, 0),
	INSN(ALU64 | ADD | X, R0, R2, 0, 0),
	INSN(ALU64 | SUB | K, R2, 0, 0, 1),
	INSN(JMP | JNE | K, R2, 0, -3, 0),
	EXIT_INSN,
};

static uint64_t twice(uint64_t n, uint64_t b, uint64_t c, uint64_t d,
		      uint64_t e)
{
	return 2 * n;
}

/* A thread of its own, whose spare stack must go with it. */
static void *run(void *program)
{
	uint64_t result;

	TRY(bctr_jit_run(program, NULL, 10, &result));
	note("%" PRIu64 "\n", result);
	return NULL;
}

static void note_profile(struct bctr_program *program)
{
	struct bctr_profile *profile;

	TRY(bctr_profile_read(program, NULL, &profile));
	for (int format = 0; format <= BCTR_PROFILE_FORMAT_DOT; format++) {
		TRY(bctr_profile_write(profile, fresh_stream(),
				       OPTIONS(bctr_profile_write_options,
					       .format = format)));
		note("%s", stream_text());
	}
	bctr_profile_free(profile);
}

static void run_and_free(struct bctr_program *program, bool profiled)
{
	/*
	 * A failed load leaves other ids free, and ids decide a stub's length.
	 */
	if (!profiled)
		note("%zu\n", bctr_jit_info(program)->code_size);
	CHECK(!bctr_thread_attach());
	on_thread(run, program);
	if (profiled)
		note_profile(program);
	bctr_jit_free(program);
}

void scenario_jit_raw(void)
{
	struct bctr_program *program;

	for (int mode = 0; mode <= BCTR_PROFILE_EDGES; mode++) {
		TRY(bctr_jit_load(sum_to_r2, sizeof(sum_to_r2),
				  OPTIONS(bctr_jit_options, .profile = mode),
				  &program));
		run_and_free(program, mode);
	}
}

static void load_subject(enum bctr_profile_mode mode)
{
	static const struct bctr_helper helper = { .fn = twice,
						   .name = "twice" };
	FILE *file =
		fopen(BUILD_DIR "/tests/torture/faults/subject.bpf.o", "r");
	struct bctr_program *program;
	char object[1 << 14];
	size_t size;

	CHECK(file);
	size = fread(object, 1, sizeof(object), file);
	fclose(file);
	TRY(bctr_jit_load_elf(object, size,
			      OPTIONS(bctr_jit_options, .name = "subject",
				      .helpers = &helper, .n_helpers = 1,
				      .profile = mode),
			      &program));
	run_and_free(program, mode);
}

void scenario_jit_elf(void)
{
	CHECK(!bctr_perf_map_enable());
	load_subject(BCTR_PROFILE_NONE);
	unlink(perf_map_path());
}

void scenario_jit_profiles(void)
{
	load_subject(BCTR_PROFILE_BOTH);
}
