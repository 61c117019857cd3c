// SPDX-License-Identifier: MIT
#include "tools/report/html/profile.h"

#include <stdlib.h>

#define MAX_FUNCTIONS 100
#define MAX_BLOCKS 300
#define MAX_CALLS 100
#define MAX_EDGES 2
#define MAX_TARGETS 8

/* A function, or a block or a call in one. */
struct part {
	const struct json *function;
	const struct json *object;
	wide_count weight;
};

/* The list of one kind of part. */
struct ranking {
	enum json_key key;
	size_t max_rows;
	size_t max_bytes;
	wide_count (*weigh)(const struct members *part);
	void (*put)(struct data *data, const struct members *part,
		    const struct members *function);
};

static const char *text_of(const struct members *from, enum json_key key)
{
	const struct json *value = get_member(from, key, REQUIRED);

	return value ? value->text : "";
}

/* One past 64 bits is shown as the largest. */
static uint64_t get_count(const struct members *from, enum json_key key)
{
	const char *text = text_of(from, key);

	return *text == '-' ? get_unsigned(from, key, UINT64_MAX, REQUIRED) :
			      strtoull(text, NULL, 10);
}

static void copy(struct data *data, const struct members *from,
		 enum json_key key)
{
	const char *name = known_keys[key].name;

	if (known_keys[key].type == JSON_INTEGER)
		put_count(data, name, get_count(from, key));
	else if (known_keys[key].type == JSON_NUMBER)
		put_real(data, name, strtod(text_of(from, key), NULL));
	else
		put_text(data, name, text_of(from, key));
}

/* Blocks and functions weigh the instructions that they ran. */
static wide_count weigh_block(const struct members *block)
{
	wide_count instructions =
		get_unsigned(block, KEY_instructions, UINT32_MAX, REQUIRED);

	return instructions * get_count(block, KEY_count);
}

static wide_count weigh_function(const struct members *function)
{
	wide_count weight = 0;
	struct members block;

	for_each_item(item, get_member(function, KEY_blocks, REQUIRED)) {
		find_members(&block, function->document, item);
		weight += weigh_block(&block);
	}
	return weight;
}

static wide_count weigh_call(const struct members *call)
{
	return get_count(call, KEY_count);
}

static void put_function(struct data *data, const struct members *part,
			 const struct members *function)
{
	copy(data, function, KEY_entries);
}

static void put_block(struct data *data, const struct members *block,
		      const struct members *function)
{
	uint64_t pc = get_count(block, KEY_pc);
	struct members edge;
	struct list list;
	size_t all = 0;

	copy(data, block, KEY_pc);
	copy(data, block, KEY_count);
	copy(data, block, KEY_frequency);
	list = list_begin(data, "edges", MAX_EDGES, KB);
	for_each_item(item, get_member(function, KEY_edges, REQUIRED)) {
		find_members(&edge, block->document, item);
		if (get_count(&edge, KEY_from) != pc)
			continue;
		all++;
		if (!list_next(&list))
			continue;
		copy(data, &edge, KEY_to);
		copy(data, &edge, KEY_probability);
	}
	list_end(&list, all);
}

static void put_call(struct data *data, const struct members *call,
		     const struct members *function)
{
	struct members target;
	struct list list;
	size_t all = 0;

	copy(data, call, KEY_pc);
	copy(data, call, KEY_unrecorded);
	list = list_begin(data, "targets", MAX_TARGETS, 2 * KB);
	for_each_item(item, get_member(call, KEY_targets, REQUIRED)) {
		all++;
		if (!list_next(&list))
			continue;
		find_members(&target, call->document, item);
		copy(data, &target, KEY_name);
		copy(data, &target, KEY_probability);
	}
	list_end(&list, all);
}

static const struct ranking rankings[] = {
	{ KEY_functions, MAX_FUNCTIONS, 15 * KB, weigh_function, put_function },
	{ KEY_blocks, MAX_BLOCKS, 70 * KB, weigh_block, put_block },
	{ KEY_calls, MAX_CALLS, 25 * KB, weigh_call, put_call },
};

/* Counts the parts that ran, and stores them unless `parts` is NULL. */
static size_t find_parts(const struct members *profile,
			 const struct ranking *ranking, struct part *parts)
{
	bool whole = ranking->key == KEY_functions;
	struct members members;
	size_t n = 0;

	for_each_item(function, get_member(profile, KEY_functions, REQUIRED)) {
		const struct json *array, *item;

		find_members(&members, profile->document, function);
		array = whole ? NULL :
				get_member(&members, ranking->key, REQUIRED);
		for (item = whole ? function : json_next(array, NULL); item;
		     item = json_next(array, item)) {
			struct part part = { function, item, 0 };

			find_members(&members, profile->document, item);
			part.weight = ranking->weigh(&members);
			if (part.weight && parts)
				parts[n] = part;
			n += part.weight != 0;
		}
	}
	return n;
}

/* And else in the order of the file. */
static int by_weight(const void *left, const void *right)
{
	const struct part *a = left, *b = right;

	return descending(a->weight, b->weight) ?:
		       descending(b->object, a->object);
}

static void put_ranking(struct data *data, const struct members *profile,
			const struct ranking *ranking)
{
	size_t n = find_parts(profile, ranking, NULL);
	struct part *parts = calloc(n + 1, sizeof(*parts));
	struct members function, part;
	wide_count total = 0;
	struct list list;

	if (!parts) {
		refuse_json(profile->document, "out of memory");
		return;
	}
	find_parts(profile, ranking, parts);
	qsort(parts, n, sizeof(*parts), by_weight);
	for (size_t i = 0; i < n; i++)
		total += parts[i].weight;
	list = list_begin(data, known_keys[ranking->key].name,
			  ranking->max_rows, ranking->max_bytes);
	for (size_t i = 0; i < n && list_next(&list); i++) {
		find_members(&function, profile->document, parts[i].function);
		find_members(&part, profile->document, parts[i].object);
		copy(data, &function, KEY_name);
		put_count(data, "weight", parts[i].weight);
		put_real(data, "share",
			 (double)parts[i].weight / (double)total);
		ranking->put(data, &part, &function);
	}
	list_end(&list, n);
	free(parts);
}

void put_profile(struct data *data, const struct members *profile)
{
	put_text(data, "file", profile->document->file);
	copy(data, profile, KEY_program);
	copy(data, profile, KEY_mode);
	copy(data, profile, KEY_runs);
	put_flag(data, "estimate",
		 get_boolean(profile, KEY_estimate, REQUIRED));
	for (size_t i = 0; i < ARRAY_SIZE(rankings); i++)
		put_ranking(data, profile, &rankings[i]);
}
