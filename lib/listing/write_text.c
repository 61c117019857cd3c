// SPDX-License-Identifier: MIT
/* A profile as a listing: a line for each block that ran, hottest first. */
#include "lib/base/error.h"
#include "lib/listing/write.h"

#include <stdlib.h>
#include <string.h>

struct line {
	const struct bctr_profile_function *function;
	const struct bctr_profile_block *block;
};

struct listing {
	struct line *lines;
	size_t n_lines;
	uint64_t instructions; /* that ran, in all blocks */
	int count_width, frequency_width;
};

static uint64_t instructions_run(const struct bctr_profile_block *block)
{
	uint64_t product;

	if (__builtin_mul_overflow(block->count, block->n_insns, &product))
		return BCTR_FREQ_MAX;
	return product;
}

static struct decimal frequency_of(const struct line *line)
{
	return bctr_profile_ratio(line->block->count,
				  entry_count(line->function), BRIEF_DIGITS);
}

static void widen(int *width, struct decimal number)
{
	if (*width < (int)strlen(number.text))
		*width = (int)strlen(number.text);
}

static void add_lines(struct listing *listing,
		      const struct bctr_profile_function *function)
{
	uint32_t i;

	for_each_item(block, i, bctr_profile_get_block, function) {
		struct line line = { function, block };

		if (!block->count)
			continue;
		listing->lines[listing->n_lines++] = line;
		listing->instructions = bctr_freq_add(listing->instructions,
						      instructions_run(block));
		widen(&listing->count_width,
		      bctr_profile_ratio(block->count, 1, 1));
		widen(&listing->frequency_width, frequency_of(&line));
	}
}

/* Ties go in the order of the code. */
static int hotter_first(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	return bctr_freq_compare(b->block->count, a->block->count) ?:
		       (int)(a->function->first_insn + a->block->pc) -
			       (int)(b->function->first_insn + b->block->pc);
}

static void put_place(FILE *out, const struct bctr_profile_function *function,
		      uint32_t pc)
{
	bctr_profile_put_name(out, function->name, "");
	fprintf(out, "+%u", pc);
}

static void put_line(FILE *out, const struct listing *listing,
		     const struct line *line)
{
	const struct bctr_profile_function *function = line->function;
	const struct bctr_profile_block *block = line->block;
	bctr_prob share =
		bctr_prob_of(instructions_run(block), listing->instructions);
	unsigned int per_mille = (bctr_freq_mul(2000, share) + 1) / 2;
	unsigned int n_shown = 0;

	fprintf(out, "%*" PRIu64 "  %*s  %3u.%u%%  ", listing->count_width,
		block->count, listing->frequency_width, frequency_of(line).text,
		per_mille / 10, per_mille % 10);
	put_place(out, function, block->pc);
	for (uint32_t i = 0; i < block->n_edges; i++) {
		const struct bctr_profile_edge *edge =
			bctr_profile_get_edge(function, block->first_edge + i);
		uint64_t departures;

		/* Of a jump table's many edges, only those that were taken. */
		if (!edge->count && block->n_edges > 2)
			continue;
		departures = bctr_profile_departures(function, edge);
		fprintf(out, "%s +%u (%s%%)", n_shown++ ? "," : " ->",
			bctr_profile_get_block(function, edge->to)->pc,
			bctr_profile_percent(edge->count, departures).text);
	}
	if (block->flags & BCTR_PROFILE_BLOCK_TRAPS)
		fputs(" ends in a trap", out);
	else if (!block->n_edges)
		fputs(" ends in a return", out);
	if (block->file) {
		fputs("  at ", out);
		bctr_profile_put_name(out, basename(block->file), "");
		fprintf(out, ":%u", block->line);
	}
	putc('\n', out);
}

static void put_target(FILE *out, const struct listing *listing,
		       const char *name, uint64_t count, uint64_t whole)
{
	fprintf(out, "%*" PRIu64 "  ", listing->count_width, count);
	bctr_profile_put_name(out, name, "");
	fprintf(out, " (%s%%)\n", bctr_profile_percent(count, whole).text);
}

static void put_calls(FILE *out, const struct listing *listing,
		      const struct bctr_profile_function *function)
{
	uint32_t i, j;

	for_each_item(call, i, bctr_profile_get_call, function) {
		if (!call->count)
			continue;
		fputs("\nTargets of the call at ", out);
		put_place(out, function, call->pc);
		fputs(":\n", out);
		for_each_item(target, j, bctr_profile_get_target, call)
			put_target(out, listing, target->name, target->count,
				   call->count);
		if (call->unrecorded)
			put_target(out, listing, "not recorded",
				   call->unrecorded, call->count);
	}
}

static void put_heading(FILE *out, const struct bctr_profile_info *info,
			const struct listing *listing, size_t n_blocks)
{
	fputs("Profile of ", out);
	bctr_profile_put_name(out, info->name ?: "a program", "");
	fprintf(out, ", by %s: %" PRIu64 " run%s, %zu of %zu blocks reached\n",
		bctr_profile_mode_name(info->mode), info->runs,
		info->runs == 1 ? "" : "s", listing->n_lines, n_blocks);
	if (info->flags & BCTR_PROFILE_ESTIMATE)
		fputs("The counts are estimates: runs were under way.\n", out);
	fprintf(out, "%*s  %*s  %6s  block\n", listing->count_width, "count",
		listing->frequency_width, "frequency", "share");
}

int bctr_profile_write_text(FILE *out, const struct bctr_profile *profile)
{
	struct listing listing = { .count_width = sizeof("count") - 1,
				   .frequency_width = sizeof("frequency") - 1 };
	size_t n_blocks = 0;
	uint32_t i;

	for_each_item(function, i, bctr_profile_get_function, profile)
		n_blocks += function->n_blocks;
	listing.lines = calloc(n_blocks ?: 1, sizeof(*listing.lines));
	if (!listing.lines)
		return bctr_fail(ENOMEM, "no memory to sort the profile");
	for_each_item(function, i, bctr_profile_get_function, profile)
		add_lines(&listing, function);
	qsort(listing.lines, listing.n_lines, sizeof(*listing.lines),
	      hotter_first);

	put_heading(out, bctr_profile_get_info(profile), &listing, n_blocks);
	for (size_t line = 0; line < listing.n_lines; line++)
		put_line(out, &listing, &listing.lines[line]);
	for_each_item(function, i, bctr_profile_get_function, profile)
		put_calls(out, &listing, function);
	free(listing.lines);
	return 0;
}
