// SPDX-License-Identifier: MIT
/* What must hold of any load, from instructions or from an object. */
#include "tests/torture/fuzz/fuzz.h"

#include <benchctr/jit.h>
#include <benchctr/profile_write.h>

static uint64_t never_called(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			     uint64_t e)
{
	abort();
}

static const struct bctr_helper helpers[] = {
	{ .fn = never_called, .name = "plain_helper" },
	{ .fn = never_called, .number = 1 },
	{ .fn = never_called, .number = 2, .flags = BCTR_HELPER_SAFEPOINT },
};

static void check_polls(const struct bctr_program *program,
			enum bctr_strategy strategy)
{
	const struct bctr_program_info *info = bctr_jit_info(program);
	const struct bctr_polled_edge *edge;
	uint32_t n = 0, from = 0;

	for (; (edge = bctr_jit_polled_edge(program, n)); n++) {
		REQUIRE(edge->from >= from && edge->from < info->n_insns);
		REQUIRE(edge->to < info->n_insns && edge->function);
		from = edge->from;
	}
	REQUIRE(n == info->n_polled_edges);
	REQUIRE(info->n_polls - info->n_entry_polls <= n);
	REQUIRE(strategy != BCTR_STRATEGY_NONE || !info->n_polls);
}

static void check_profile(const struct bctr_program *program,
			  enum bctr_profile_format format)
{
	struct bctr_profile_write_options options = { .size = sizeof(options),
						      .format = format };
	struct bctr_profile *profile;
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	REQUIRE(!bctr_profile_read(program, NULL, &profile));
	REQUIRE(bctr_profile_get_info(profile)->n_functions ==
		bctr_jit_info(program)->n_functions);
	REQUIRE(!bctr_profile_write(profile, stream, &options));
	fclose(stream);
	REQUIRE(is_plain_text(text));
	REQUIRE(format != BCTR_PROFILE_FORMAT_JSON || is_json_lines(text));
	free(text);
	bctr_profile_free(profile);
}

void check_loads(loader load, const void *bytes, size_t size,
		 struct input *input)
{
	struct bctr_jit_options options = { .size = sizeof(options),
					    .helpers = helpers,
					    .n_helpers = ARRAY_SIZE(helpers) };
	struct bctr_program *program, *plain;
	int err;

	options.strategy = choose(input, 4);
	options.profile = choose(input, 4) ? BCTR_PROFILE_NONE :
					     1 + choose(input, 3);
	err = EXPLAINED(load(bytes, size, &options, &program));
	REQUIRE(!err == !!program);
	/* The registry is full, so go on in a new process. */
	if (err == -ENOSPC) {
		stop_fuzzing();
		return;
	}
	REQUIRE(!err || err == -ENOEXEC || err == -ENOENT || err == -E2BIG);
	if (program)
		check_polls(program, options.strategy);
	if (program && options.profile)
		check_profile(program, choose(input, 3));

	/* Options never decide whether a program is valid. */
	if (!choose(input, 8)) {
		options.strategy = BCTR_STRATEGY_NONE;
		options.profile = BCTR_PROFILE_NONE;
		REQUIRE(load(bytes, size, &options, &plain) == err);
		bctr_jit_free(plain);
	}
	bctr_jit_free(program);
}
