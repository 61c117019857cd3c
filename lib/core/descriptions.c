// SPDX-License-Identifier: MIT
/* Units and descriptions, by name. Like the registry, they need no lock. */
#include "lib/core/descriptions.h"
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/base/util.h"
#include "lib/core/name.h"
#include "lib/core/process.h"

#include <benchctr/counter.h>

#define BUCKETS 256

/* The newest of a name comes first, and hides the rest. */
struct described {
	struct described *next;
	struct bctr_description about;
	atomic_bool is_hidden;
};

static struct described *_Atomic description_buckets[BUCKETS];
static struct shared_arena description_arena;

static struct described *find_description(struct described *entry,
					  const char *group, const char *name)
{
	while (entry && (strcmp(entry->about.name, name) != 0 ||
			 strcmp(entry->about.group, group) != 0))
		entry = entry->next;
	return entry;
}

static struct described *_Atomic *bucket_of(const char *group, const char *name)
{
	return &description_buckets[bctr_hash_names(group, name, NULL) %
				    BUCKETS];
}

const struct bctr_description *bctr_description_of(const char *group,
						   const char *name)
{
	/* Before the entries are read. Pairs with keep_description(). */
	struct described *entry = load_acquire(bucket_of(group, name));

	entry = find_description(entry, group, name);
	return entry ? &entry->about : NULL;
}

static int keep_description(const char *group, const char *name,
			    const char *unit, const char *text)
{
	struct described *_Atomic *bucket = bucket_of(group, name);
	/* Before the entries are read. Pairs with keep_description(). */
	struct described *head = load_acquire(bucket), *new;
	struct described *old = find_description(head, group, name);
	const char *old_unit = old ? old->about.unit : "";
	const char *old_text = old ? old->about.text : "";
	const char *texts[] = { group, name, unit ?: old_unit,
				text ?: old_text };
	struct store_name *names;

	if (!strcmp(texts[2], old_unit) && !strcmp(texts[3], old_text))
		return 0;
	new = bctr_shared_arena_alloc(&description_arena, sizeof(*new));
	names = new ? bctr_names_add_texts(NAME_DESCRIPTION, 0, texts,
					   ARRAY_SIZE(texts)) :
		      NULL;
	if (!names)
		return bctr_fail_memory("a description");
	new->about = unpack_description(names);
	bctr_names_publish(names, 1);
	do {
		new->next = head;
		/* Publishes the entry. Pairs with bctr_each_description(). */
		tsan_release(bucket);
	} while (!atomic_compare_exchange_weak(bucket, &head, new));
	old = find_description(new->next, group, name);
	if (old)
		old->is_hidden = true;
	return 0;
}

int bctr_describe(const char *group, const char *name, const char *unit,
		  const char *text)
{
	int err = bctr_check_description(group, name, unit, text);

	bctr_first_use();
	return err || bctr_group_is_off(group) ?
		       err :
		       keep_description(group, name, unit, text);
}

int bctr_each_description(int (*visit)(void *arg,
				       const struct bctr_description *),
			  void *arg)
{
	int err = 0;

	for (size_t i = 0; i < BUCKETS; i++)
		/* Before the entries are read. Pairs with keep_description().
		 */
		for (const struct described *entry =
			     load_acquire(&description_buckets[i]);
		     entry && !err; entry = entry->next)
			err = entry->is_hidden ? 0 : visit(arg, &entry->about);
	return err;
}
