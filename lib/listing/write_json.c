// SPDX-License-Identifier: MIT
/* A profile as JSON: one object, on one line. */
#include "lib/listing/write.h"

#include <stdbool.h>

#define SCHEMA 1
/* Enough for a reader to get the nearest double, or its neighbour. */
#define DIGITS 17

static void put_string(FILE *out, const char *text)
{
	putc('"', out);
	bctr_profile_put_name(out, text, "\"\\");
	putc('"', out);
}

static const char *boolean(bool value)
{
	return value ? "true" : "false";
}

static void open_item(FILE *out, uint32_t index)
{
	fputs(index ? ",{" : "{", out);
}

static void put_share(FILE *out, uint64_t count, const char *key,
		      uint64_t whole)
{
	fprintf(out, ",\"count\":%" PRIu64 ",\"%s\":%s", count, key,
		bctr_profile_ratio(count, whole, DIGITS).text);
}

static void put_blocks(FILE *out, const struct bctr_profile_function *function)
{
	uint32_t i;

	for_each_item(block, i, bctr_profile_get_block, function) {
		open_item(out, i);
		fprintf(out, "\"pc\":%u", block->pc);
		put_share(out, block->count, "frequency",
			  entry_count(function));
		fprintf(out, ",\"instructions\":%u}", block->n_insns);
	}
}

static void put_edges(FILE *out, const struct bctr_profile_function *function)
{
	uint32_t i;

	for_each_item(edge, i, bctr_profile_get_edge, function) {
		open_item(out, i);
		fprintf(out, "\"from\":%u,\"to\":%u",
			bctr_profile_get_block(function, edge->from)->pc,
			bctr_profile_get_block(function, edge->to)->pc);
		put_share(out, edge->count, "probability",
			  bctr_profile_departures(function, edge));
		fprintf(out, ",\"jumps\":%s}",
			boolean(edge->flags & BCTR_PROFILE_EDGE_JUMPS));
	}
}

static void put_targets(FILE *out, const struct bctr_profile_call *call)
{
	uint32_t i;

	for_each_item(target, i, bctr_profile_get_target, call) {
		open_item(out, i);
		fputs("\"name\":", out);
		put_string(out, target->name);
		put_share(out, target->count, "probability", call->count);
		putc('}', out);
	}
}

static void put_calls(FILE *out, const struct bctr_profile_function *function)
{
	uint32_t i;

	for_each_item(call, i, bctr_profile_get_call, function) {
		open_item(out, i);
		fprintf(out,
			"\"pc\":%u,\"count\":%" PRIu64
			",\"unrecorded\":%" PRIu64 ",\"targets\":[",
			call->pc, call->count, call->unrecorded);
		put_targets(out, call);
		fputs("]}", out);
	}
}

static void put_function(FILE *out,
			 const struct bctr_profile_function *function)
{
	fputs("\"name\":", out);
	put_string(out, function->name);
	fprintf(out, ",\"start\":%u,\"entries\":%" PRIu64 ",\"blocks\":[",
		function->first_insn, function->entries);
	put_blocks(out, function);
	fputs("],\"edges\":[", out);
	put_edges(out, function);
	fputs("],\"calls\":[", out);
	put_calls(out, function);
	fputs("]}", out);
}

int bctr_profile_write_json(FILE *out, const struct bctr_profile *profile)
{
	const struct bctr_profile_info *info = bctr_profile_get_info(profile);
	uint32_t i;

	fprintf(out, "{\"schema\":%d,\"program\":", SCHEMA);
	put_string(out, info->name ?: "");
	fprintf(out,
		",\"hash\":\"%016" PRIx64 "\",\"mode\":\"%s\",\"runs\":%" PRIu64
		",\"estimate\":%s,\"functions\":[",
		info->hash, bctr_profile_mode_name(info->mode), info->runs,
		boolean(info->flags & BCTR_PROFILE_ESTIMATE));
	for_each_item(function, i, bctr_profile_get_function, profile) {
		open_item(out, i);
		put_function(out, function);
	}
	fputs("]}\n", out);
	return 0;
}
