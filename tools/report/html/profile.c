// SPDX-License-Identifier: MIT
#include "tools/report/html/profile.h"
#include "tools/read/lines.h"

#include <json-c/json.h>
#include <stdlib.h>

#define MAX_FUNCTIONS 100
#define MAX_BLOCKS 300
#define MAX_CALLS 100
#define MAX_EDGES 2
#define MAX_TARGETS 8

/* It keeps its first error, so that a run of fields is checked once. */
struct profile {
	struct data *data;
	json_object *functions;
	const char *file;
	uint64_t line;
	enum status status;
};

/* A function, or a block or a call in one. */
struct part {
	json_object *function;
	json_object *object;
	wide_count weight;
	size_t index;
};

/* The list of one kind of part. */
struct ranking {
	const char
		*key; /* in the page, and for blocks and calls in a function */
	bool whole_functions;
	size_t max_rows;
	size_t max_bytes;
	wide_count (*weigh)(struct profile *profile, json_object *object);
	void (*put)(struct profile *profile, const struct part *part);
};

static void refuse(struct profile *profile, const char *key, const char *what)
{
	if (!profile->status)
		profile->status = fail_at(profile->file, profile->line,
					  "the profile's \"%s\" is %s", key,
					  what);
}

static json_object *get(struct profile *profile, json_object *object,
			const char *key, json_type type)
{
	json_object *value = json_object_object_get(object, key);

	if (json_object_is_type(value, type))
		return value;
	refuse(profile, key, value ? "of the wrong type" : "missing");
	return NULL;
}

static uint64_t get_count(struct profile *profile, json_object *object,
			  const char *key)
{
	json_object *value = get(profile, object, key, json_type_int);

	if (json_object_get_int64(value) < 0)
		refuse(profile, key, "negative");
	return json_object_get_uint64(value);
}

static size_t length_of(json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

static void copy_count(struct profile *profile, json_object *object,
		       const char *key)
{
	put_count(profile->data, key, get_count(profile, object, key));
}

static void copy_text(struct profile *profile, json_object *object,
		      const char *key)
{
	json_object *value = get(profile, object, key, json_type_string);

	put_text(profile->data, key, json_object_get_string(value) ?: "");
}

static void copy_real(struct profile *profile, json_object *object,
		      const char *key)
{
	json_object *value = json_object_object_get(object, key);

	if (!json_object_is_type(value, json_type_int))
		value = get(profile, object, key, json_type_double);
	put_real(profile->data, key, json_object_get_double(value));
}

/* Blocks and functions weigh the instructions that they ran. */
static wide_count weigh_block(struct profile *profile, json_object *block)
{
	uint64_t instructions = get_count(profile, block, "instructions");

	if (instructions > UINT32_MAX)
		refuse(profile, "instructions", "too large");
	return (wide_count)get_count(profile, block, "count") * instructions;
}

static wide_count weigh_function(struct profile *profile, json_object *function)
{
	json_object *blocks = get(profile, function, "blocks", json_type_array);
	wide_count weight = 0;

	for (size_t i = 0; i < length_of(blocks); i++)
		weight += weigh_block(profile,
				      json_object_array_get_idx(blocks, i));
	return weight;
}

static wide_count weigh_call(struct profile *profile, json_object *call)
{
	return get_count(profile, call, "count");
}

static void put_function(struct profile *profile, const struct part *function)
{
	copy_count(profile, function->object, "entries");
}

static void put_block(struct profile *profile, const struct part *block)
{
	json_object *edges =
		get(profile, block->function, "edges", json_type_array);
	uint64_t pc = get_count(profile, block->object, "pc");
	struct list list;
	size_t all = 0;

	put_count(profile->data, "pc", pc);
	copy_count(profile, block->object, "count");
	copy_real(profile, block->object, "frequency");
	list = list_begin(profile->data, "edges", MAX_EDGES, KB);
	for (size_t i = 0; i < length_of(edges); i++) {
		json_object *edge = json_object_array_get_idx(edges, i);

		if (get_count(profile, edge, "from") != pc)
			continue;
		all++;
		if (!list_next(&list))
			continue;
		copy_count(profile, edge, "to");
		copy_real(profile, edge, "probability");
	}
	list_end(&list, all);
}

static void put_call(struct profile *profile, const struct part *call)
{
	json_object *targets =
		get(profile, call->object, "targets", json_type_array);
	struct list list;

	copy_count(profile, call->object, "pc");
	copy_count(profile, call->object, "unrecorded");
	list = list_begin(profile->data, "targets", MAX_TARGETS, 2 * KB);
	for (size_t i = 0; i < length_of(targets) && list_next(&list); i++) {
		json_object *target = json_object_array_get_idx(targets, i);

		copy_text(profile, target, "name");
		copy_real(profile, target, "probability");
	}
	list_end(&list, length_of(targets));
}

static const struct ranking rankings[] = {
	{ "functions", true, MAX_FUNCTIONS, 15 * KB, weigh_function,
	  put_function },
	{ "blocks", false, MAX_BLOCKS, 70 * KB, weigh_block, put_block },
	{ "calls", false, MAX_CALLS, 25 * KB, weigh_call, put_call },
};

/* Counts the parts that ran, and stores them unless `parts` is NULL. */
static size_t find_parts(struct profile *profile, const struct ranking *ranking,
			 struct part *parts)
{
	size_t n = 0;

	for (size_t i = 0; i < length_of(profile->functions); i++) {
		struct part part = { .function = json_object_array_get_idx(
					     profile->functions, i) };
		bool whole = ranking->whole_functions;
		json_object *array = whole ? NULL :
					     get(profile, part.function,
						 ranking->key, json_type_array);

		for (size_t j = 0; j < (whole ? 1 : length_of(array)); j++) {
			part.object =
				whole ? part.function :
					json_object_array_get_idx(array, j);
			part.weight = ranking->weigh(profile, part.object);
			part.index = n;
			if (part.weight && parts)
				parts[n] = part;
			n += part.weight != 0;
		}
	}
	return n;
}

static int by_weight(const void *left, const void *right)
{
	const struct part *a = left, *b = right;

	return descending(a->weight, b->weight) ?:
						  descending(b->index, a->index);
}

static void put_ranking(struct profile *profile, const struct ranking *ranking)
{
	size_t n = find_parts(profile, ranking, NULL);
	struct part *parts = calloc(n + 1, sizeof(*parts));
	wide_count total = 0;
	struct list list;

	if (!parts) {
		profile->status = fail("out of memory");
		return;
	}
	find_parts(profile, ranking, parts);
	qsort(parts, n, sizeof(*parts), by_weight);
	for (size_t i = 0; i < n; i++)
		total += parts[i].weight;
	list = list_begin(profile->data, ranking->key, ranking->max_rows,
			  ranking->max_bytes);
	for (size_t i = 0; i < n && list_next(&list); i++) {
		copy_text(profile, parts[i].function, "name");
		put_count(profile->data, "weight", parts[i].weight);
		put_real(profile->data, "share",
			 (double)parts[i].weight / (double)total);
		ranking->put(profile, &parts[i]);
	}
	list_end(&list, n);
	free(parts);
}

enum status put_profile(struct data *data, json_object *object,
			const char *file, uint64_t line)
{
	struct profile profile = { .data = data, .file = file, .line = line };

	profile.functions = get(&profile, object, "functions", json_type_array);
	put_text(data, "file", file);
	copy_text(&profile, object, "program");
	copy_text(&profile, object, "mode");
	copy_count(&profile, object, "runs");
	put_flag(data, "estimate",
		 json_object_get_boolean(
			 get(&profile, object, "estimate", json_type_boolean)));
	for (size_t i = 0; i < ARRAY_SIZE(rankings); i++)
		put_ranking(&profile, &rankings[i]);
	return profile.status;
}
