// SPDX-License-Identifier: MIT
/*
 * Making scopes and releasing them. A handle is a serial number and a
 * reference.
 */
#include "lib/scope/scope.h"
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/base/sized.h"
#include "lib/callback/callback.h"
#include "lib/core/name.h"
#include "lib/core/process.h"

#include <benchctr/perf_map.h>
#include <string.h>

#define BUCKETS 256

static struct scope_group *groups[BUCKETS];

/* Its kept scopes are its parent's, and any list may have been half changed. */
static void start_child(void)
{
	for (size_t i = 0; i < BUCKETS; i++)
		for (struct scope_group *group = groups[i]; group;
		     group = group->next) {
			group->n_kept = 0;
			group->name = 0;
		}
	for_each_chunk(ref) {
		const struct store_scope *scope = chunk_at(ref);

		if (scope->chunk.kind == CHUNK_SCOPE &&
		    scope->state == SCOPE_KEPT)
			bctr_scope_drop_rows(ref);
	}
	bctr_heap_relist();
	bctr_loans_relist();
}

void bctr_scopes_begin_change(void)
{
	static unsigned int forks;

	bctr_heap_touch();
	if (forks != bctr_process.forks)
		start_child();
	forks = bctr_process.forks;
}

void bctr_scopes_lock(void)
{
	pthread_mutex_lock(&bctr_scope_lock);
	bctr_scopes_begin_change();
}

static chunk_ref ref_of(const struct bctr_scope *handle)
{
	return (chunk_ref)(uintptr_t)handle;
}

struct store_scope *bctr_live_scope(const struct bctr_scope *handle)
{
	struct store_scope *scope =
		bctr_chunk_checked(ref_of(handle), sizeof(*scope));

	if (scope && scope->chunk.kind == CHUNK_SCOPE &&
	    scope->state == SCOPE_LIVE &&
	    (uint32_t)scope->serial == (uintptr_t)handle >> 32)
		return scope;
	bctr_explain(
		"the scope has been released, or is not from bctr_scope_new()");
	return NULL;
}

static struct scope_group *find_group(const char *text)
{
	static struct arena arena;
	struct scope_group **bucket =
		&groups[bctr_hash_names(text, "", NULL) % BUCKETS];
	struct scope_group *group = *bucket;

	while (group && strcmp(group->text, text) != 0)
		group = group->next;
	if (!group) {
		group = bctr_arena_alloc(&arena,
					 sizeof(*group) + strlen(text) + 1);
		if (!group)
			return NULL;
		stpcpy(group->text, text);
		group->next = *bucket;
		*bucket = group;
	}
	group->name = group->name ?: bctr_text_new(text);
	return group->name ? group : NULL;
}

static int make(const char *group_name, const char *name,
		const struct bctr_scope_options *options,
		struct bctr_scope **handle)
{
	struct store_scope *parent =
		options->parent ? bctr_live_scope(options->parent) : NULL;
	const char *file = options->file ?:
				   parent && parent->file ?
				   text_at(parent->file) :
				   "";
	size_t size = options->name_end ?
			      (size_t)((const char *)options->name_end - name) :
			      strlen(name);
	struct scope_group *group;
	struct store_scope *scope;
	chunk_ref ref;

	if (options->parent && !parent)
		return bctr_fail(ESTALE,
				 "the parent of \"%.*s\" has been released",
				 (int)min_size(size, 60), name);
	group = find_group(group_name);
	ref = group ? bctr_chunk_new(sizeof(*scope), false) : 0;
	scope = chunk_at(ref);
	if (!scope)
		return bctr_fail_memory("a scope");
	memset(&scope->chunk + 1, 0, sizeof(*scope) - sizeof(scope->chunk));
	scope->name = size ? bctr_sized_text_new(name, size) :
			     bctr_text_new("(unnamed)");
	scope->file = file[0] ? bctr_text_new(file) : 0;
	if (!scope->name || (file[0] && !scope->file)) {
		bctr_chunk_free(scope->name);
		bctr_chunk_free(scope->file);
		bctr_chunk_free(ref);
		return bctr_fail_memory("a scope");
	}
	scope->serial = ++bctr_root->scope_serial;
	scope->owner = group;
	scope->group = group->name;
	scope->line = options->line;
	scope->code = (uintptr_t)options->code;
	scope->code_size = options->code_size;
	if (parent) {
		parent->n_children++;
		scope->parent = ref_of(options->parent);
		scope->parent_serial = parent->serial;
	}
	finish_chunk(&scope->chunk, CHUNK_SCOPE);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	*handle = (struct bctr_scope *)(scope->serial << 32 | ref);
	return 0;
}

int bctr_scope_new(const char *group, const char *name,
		   const struct bctr_scope_options *given,
		   struct bctr_scope **scope)
{
	struct bctr_scope_options options;
	int err;

	bctr_first_use();
	if (scope)
		*scope = NULL;
	if (!scope || !name)
		return bctr_note_refusal(bctr_fail_null(
			"the name, or the place for the scope,"));
	err = bctr_check_name(group, BCTR_MAX_GROUP, "the group") ?:
		      bctr_read_sized(&options, given, reserved, "scope options") ?:
		      bctr_check_flags(0, 0, options.reserved, "scope options");
	if (!err && options.name_end && (const char *)options.name_end < name)
		err = bctr_fail(EINVAL, "name_end is before the name");
	if (err || bctr_group_is_off(group))
		return bctr_note_refusal(err);
	bctr_scopes_lock();
	err = make(group, name, &options, scope);
	unlock_scopes();
	if (!err && options.code)
		bctr_scope_set_code(*scope, options.code, options.code_size);
	return bctr_note_refusal(err);
}

int bctr_scope_set_code(struct bctr_scope *handle, const void *code,
			size_t size)
{
	char name[BCTR_MAX_NAME + 1];
	struct store_scope *scope;

	if (!handle)
		return 0;
	bctr_scopes_lock();
	scope = bctr_live_scope(handle);
	if (scope) {
		scope->code = (uintptr_t)code;
		scope->code_size = size;
		stpcpy(name, text_at(scope->name));
	}
	unlock_scopes();
	if (scope && code)
		bctr_perf_map_add(code, size, name);
	return scope ? 0 : -ESTALE;
}

/* Drops the lock for each. No one else changes a scope that is leaving. */
static void remove_callbacks(const struct store_scope *scope)
{
	for_each_loan(loan, scope) {
		struct family *family = bctr_counter(loan->first)->family;

		if (!family->labellers)
			continue;
		unlock_scopes();
		bctr_callbacks_remove(
			&(struct callback){ .siblings = &family->labellers },
			true);
		bctr_scopes_lock();
	}
}

int bctr_scope_release(struct bctr_scope *handle)
{
	struct store_scope *scope;

	if (!handle)
		return 0;
	if (bctr_in_callback())
		return bctr_fail(EDEADLK, "a callback cannot release a scope");
	bctr_scopes_lock();
	scope = bctr_live_scope(handle);
	if (scope) {
		scope->state = SCOPE_LEAVING;
		remove_callbacks(scope);
		bctr_scope_retire(ref_of(handle));
	}
	unlock_scopes();
	return scope ? 0 : -ESTALE;
}
