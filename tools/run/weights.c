// SPDX-License-Identifier: MIT
/* --weights: makes one snapshot of the dumps or the JSON profile in a file. */
#include "tools/common/merge.h"
#include "tools/read/members.h"
#include "tools/read/reader.h"
#include "tools/run/run.h"

#define GROUP "profile"

struct gathered {
	struct merge *merge; /* of the dumps */
	struct bctr_snapshot *profiles;
	uint64_t n_scopes;
};

static void check(const struct members *from, int err)
{
	if (err)
		refuse_json(from->document, "%s", bctr_last_error());
}

static uint64_t get_pc(const struct members *from, enum json_key key)
{
	return get_unsigned(from, key, UINT32_MAX, REQUIRED);
}

static void add_row(struct bctr_snapshot *scope, const struct members *from,
		    const char *name, const char *label, uint64_t total)
{
	BCTR_SIZED(bctr_counter, row, .group = GROUP, .name = name,
		   .label = label, .total = total);

	if (total && !from->document->status)
		check(from, bctr_snapshot_add_counter(scope, &row));
}

/* The profile lists the edges of a block together, and two may be one row. */
static void add_edges(struct bctr_snapshot *scope,
		      const struct members *function)
{
	char label[sizeof("+4294967295->+4294967295")] = "";
	uint64_t from = 0, to = 0, total = 0;
	struct members edge;

	for_each_item(item, get_member(function, KEY_edges, REQUIRED)) {
		find_members(&edge, function->document, item);
		if (get_pc(&edge, KEY_from) != from ||
		    get_pc(&edge, KEY_to) != to) {
			add_row(scope, function, "edges", label, total);
			total = 0;
		}
		from = get_pc(&edge, KEY_from);
		to = get_pc(&edge, KEY_to);
		total += get_unsigned(&edge, KEY_count, UINT64_MAX, REQUIRED);
		snprintf(label, sizeof(label), "+%u->+%u", (uint32_t)from,
			 (uint32_t)to);
	}
	add_row(scope, function, "edges", label, total);
}

/* As the scope that it had, in a program with no name. */
static void add_function(struct gathered *all, const struct members *function)
{
	BCTR_SIZED(bctr_scope_info, info, .group = GROUP, .id = ++all->n_scopes,
		   .name = get_text(function, KEY_name, REQUIRED));
	struct bctr_snapshot *scope;
	struct members block;

	check(function, bctr_snapshot_add_scope(all->profiles, &info, &scope));
	add_row(scope, function, "entries", NULL,
		get_unsigned(function, KEY_entries, UINT64_MAX, REQUIRED));
	for_each_item(item, get_member(function, KEY_blocks, REQUIRED)) {
		char label[sizeof("+4294967295")];

		find_members(&block, function->document, item);
		snprintf(label, sizeof(label), "+%u",
			 (uint32_t)get_pc(&block, KEY_pc));
		add_row(scope, function, "blocks", label,
			get_unsigned(&block, KEY_count, UINT64_MAX, REQUIRED));
	}
	add_edges(scope, function);
}

static void take_profile(void *gathered, const struct members *profile)
{
	struct members function;

	for_each_item(item, get_member(profile, KEY_functions, REQUIRED)) {
		find_members(&function, profile->document, item);
		add_function(gathered, &function);
	}
}

static enum status take_dump(void *gathered, struct bctr_snapshot *dump)
{
	return merge_add(((struct gathered *)gathered)->merge, dump);
}

static enum status gather(const char *path, struct gathered *all)
{
	struct reader reader;
	enum status status = reader_open(&reader, path);

	reader.on_profile = (struct profile_hook){ take_profile, all };
	status = status ?: reader_each(&reader, take_dump, all);
	reader_close(&reader);
	return status;
}

enum status read_weights(const char *path, struct bctr_snapshot **weights)
{
	BCTR_SIZED(bctr_snapshot_info, info, .reason = BCTR_REASON_REQUEST);
	struct gathered all = { .merge = merge_new(NULL) };
	enum status status = all.merge ? STATUS_OK : STATUS_FAILED;

	if (!status && bctr_snapshot_new(&info, &all.profiles))
		status = fail("%s", bctr_last_error());
	status = status ?: gather(path, &all);
	if (!status && all.n_scopes) {
		*weights = all.profiles;
		all.profiles = NULL;
	} else if (!status) {
		status = merge_finish(all.merge, 1, BCTR_REASON_EXIT, weights);
	}
	bctr_snapshot_free(all.profiles);
	merge_free(all.merge);
	return status;
}
