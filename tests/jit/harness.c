// SPDX-License-Identifier: MIT
#include "tests/jit/harness.h"

#include <benchctr/safepoint.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool emulated(void)
{
	return getenv("BENCHCTR_TEST_EMULATED");
}

bool is_slow(void)
{
	return emulated() || getenv("BENCHCTR_TEST_INSTRUMENTED");
}

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) void
scramble_registers(void)
{
	static volatile double number = 1.0 / 3;
	char text[128];

	snprintf(text, sizeof(text), "%g %g %d %d %d %d %d", number, -number,
		 -1, -2, -3, -4, -5);
}

static uint64_t scrambling_helper(uint64_t a, uint64_t b, uint64_t c,
				  uint64_t d, uint64_t e)
{
	scramble_registers();
	return plain_helper(a, b, c, d, e);
}

struct bctr_jit_options options_for(enum bctr_strategy strategy)
{
	static const struct bctr_helper helpers[] = {
		{ .fn = scrambling_helper,
		  .name = "plain_helper",
		  .number = HELPER_PLAIN },
		{ .fn = safepoint_helper,
		  .name = "safepoint_helper",
		  .number = HELPER_SAFEPOINT,
		  .flags = BCTR_HELPER_SAFEPOINT },
	};

	return (struct bctr_jit_options){
		.size = sizeof(struct bctr_jit_options),
		.helpers = helpers,
		.n_helpers = ARRAY_SIZE(helpers),
		.strategy = strategy,
	};
}

int try_load(const struct bytecode *code,
	     const struct bctr_jit_options *options,
	     struct bctr_program **program)
{
	struct object object;
	int status;

	if (!code->n_links)
		return bctr_jit_load(code->insns,
				     code->count * sizeof(struct insn), options,
				     program);
	object = make_object(code);
	status = bctr_jit_load_elf(object.bytes, object.size, options, program);
	free(object.bytes);
	return status;
}

/* These run often, and Check writes to a file for each assertion that holds. */
struct bctr_program *must_load(const struct bytecode *code,
			       enum bctr_strategy strategy)
{
	struct bctr_jit_options options = options_for(strategy);
	struct bctr_program *program;

	if (try_load(code, &options, &program))
		ck_abort_msg("not loaded: %s", bctr_last_error());
	return program;
}

uint64_t must_run(struct bctr_program *program, void *memory, size_t size)
{
	uint64_t result;

	if (bctr_jit_run(program, memory, size, &result))
		ck_abort_msg("the run failed: %s", bctr_last_error());
	return result;
}

uint64_t run_once(const struct bytecode *code, void *memory, size_t size)
{
	struct bctr_program *program = must_load(code, BCTR_STRATEGY_UNCOVERED);
	uint64_t result = must_run(program, memory, size);

	bctr_jit_free(program);
	return result;
}

void assert_agrees(const struct bytecode *code, enum bctr_strategy strategy,
		   void *memory, size_t size, const char *label)
{
	struct bctr_jit_options options = options_for(strategy);
	uint64_t *before = malloc(size), *wanted = malloc(size), *got = memory;
	struct bctr_program *program;
	uint64_t expected, result;

	memcpy(before, memory, size);
	expected = interpret(code, memory, size);
	memcpy(wanted, memory, size);
	memcpy(memory, before, size);

	if (try_load(code, &options, &program) ||
	    bctr_jit_run(program, memory, size, &result))
		ck_abort_msg("%s: %s", label, bctr_last_error());
	for (size_t i = 0; i < size / sizeof(*got); i++) {
		if (got[i] != wanted[i])
			ck_abort_msg("%s: word %zu went from %#" PRIx64
				     " to %#" PRIx64 ", not %#" PRIx64,
				     label, i, before[i], got[i], wanted[i]);
	}
	if (result != expected)
		ck_abort_msg("%s: r0 is %#" PRIx64 ", not %#" PRIx64, label,
			     result, expected);
	bctr_jit_free(program);
	free(before);
	free(wanted);
}

void assert_names_instruction(size_t index)
{
	char name[40];
	int length = snprintf(name, sizeof(name), "instruction %zu", index);
	const char *found = strstr(bctr_last_error(), name);

	if (!found || isdigit(found[length]))
		ck_abort_msg("no \"%s\" in \"%s\"", name, bctr_last_error());
}

static void *run_in_background(void *arg)
{
	struct background_run *run = arg;

	__atomic_store_n(&run->tid, gettid(), __ATOMIC_RELEASE);
	run->status = bctr_jit_run(run->program, run->memory,
				   sizeof(run->memory), &run->result);
	return NULL;
}

void wait_for_word(const uint64_t *word, uint64_t at_least)
{
	while (__atomic_load_n(word, __ATOMIC_ACQUIRE) < at_least)
		usleep(200);
}

void start_run(struct background_run *run, struct bctr_program *program)
{
	*run = (struct background_run){ .program = program };
	run->thread = start_thread(run_in_background, run);
	wait_for_word(&run->memory[0], 1);
}

void cancel_run(struct background_run *run)
{
	assert_ok(bctr_thread_cancel(
		__atomic_load_n(&run->tid, __ATOMIC_ACQUIRE)));
	join_thread(run->thread);
	ck_assert_int_eq(run->status, -ECANCELED);
}

bool read_object(struct object *object, const char *stem, int compiler)
{
	static const struct {
		const char *program, *suffix, *if_missing;
	} compilers[COMPILERS] = {
		{ CLANG, "bpf", "no clang" },
		{ CLANG19, "bpf19", "no clang 19" },
		{ CLANG_NEWEST, "bpfnew", "no CLANG_NEWEST" },
	};
	struct stat status;
	char *path;
	FILE *file;

	if (!*compilers[compiler].program) {
		report_skip(compilers[compiler].if_missing);
		return false;
	}
	if (compiler == NEWEST_COMPILER && is_slow() &&
	    strstr(stem, "examples/")) {
		report_skip("a slow build runs the examples of two compilers");
		return false;
	}
	ck_assert_int_gt(asprintf(&path, "%s/%s.%s.o", BUILD_DIR, stem,
				  compilers[compiler].suffix),
			 0);
	file = fopen(path, "re");
	ck_assert_msg(file, "cannot read %s", path);
	ck_assert_int_eq(fstat(fileno(file), &status), 0);
	object->size = status.st_size;
	object->bytes = malloc(object->size);
	ck_assert_uint_eq(fread(object->bytes, object->size, 1, file), 1);
	fclose(file);
	free(path);
	return true;
}

struct bctr_program *must_load_object(const struct object *object,
				      const char *entry,
				      enum bctr_strategy strategy)
{
	struct bctr_jit_options options = options_for(strategy);
	struct bctr_program *program;

	options.entry = entry;
	if (bctr_jit_load_elf(object->bytes, object->size, &options, &program))
		ck_abort_msg("not loaded: %s", bctr_last_error());
	return program;
}
