// SPDX-License-Identifier: MIT
/*
 * Appending takes no lock. A writer claims its place by setting the size there,
 * so a reader can step over a name that is never finished.
 *
 * A child shares its parent's names, and copies none. It must not write to
 * them, and a write to a room that has been copied into a store would not show
 * there. Both begin a new epoch, and a name from an earlier one is added again.
 */
#include "lib/core/names.h"
#include "lib/base/pages.h"
#include "lib/core/root.h"

#include <errno.h>

#define MAX_GROWTH (256 << 10)

struct shelf {
	struct room room;
	_Atomic size_t used, size;
	uint8_t epoch;
};

static struct shelf *_Atomic current_names;
static _Atomic uint8_t epoch;

static struct shelf *new_shelf(void)
{
	static struct shelf first[2];
	static struct shared_arena arena;
	static uint64_t n_made;
	struct shelf *shelf =
		n_made < ARRAY_SIZE(first) ?
			&first[n_made] :
			bctr_shared_arena_alloc(&arena, sizeof(*shelf));

	if (shelf) {
		shelf->room.about.role = ROOM_NAMES;
		shelf->room.about.serial = ++n_made;
		shelf->epoch = epoch;
	}
	return shelf;
}

static bool grow(struct shelf *shelf, size_t more)
{
	size_t size;

	if (!shelf || shelf->used + more > PART_SPAN)
		shelf = new_shelf();
	if (!shelf)
		return false;
	size = shelf->used + more + min_size(shelf->size, MAX_GROWTH);
	bctr_room_extend(&shelf->room, min_size(size, PART_SPAN));
	/* Each publishes the pages. Pairs with add_name(). */
	store_release(&shelf->size, shelf->room.mapped[PART_SLOTS]);
	store_release(&current_names, shelf);
	return shelf->size >= min_size(size, PART_SPAN);
}

static bool make_room_for_name(struct shelf *shelf, size_t more)
{
	int saved_errno = errno;
	sigset_t saved;
	bool has_room;

	lock_masked(&bctr_room_lock, &saved);
	has_room = shelf != load_relaxed(&current_names) || grow(shelf, more);
	unlock_masked(&bctr_room_lock, &saved);
	errno = saved_errno;
	return has_room;
}

/* NULL if another thread has that place. Either way, `used` moves past it. */
static struct store_name *claim_name(struct shelf *shelf, size_t at,
				     uint32_t size)
{
	struct store_name *name = (void *)(shelf->room.start + at);
	uint32_t found = 0;

	atomic_compare_exchange_strong(&name->size, &found, size);
	atomic_compare_exchange_strong(&shelf->used, &at, at + (found ?: size));
	if (found)
		return NULL;
	name->epoch = shelf->epoch;
	return name;
}

/* The caller fills in its texts. */
static struct store_name *add_name(unsigned int kind, uint32_t n, size_t size)
{
	struct store_name *name = NULL;

	while (!name) {
		/* Both before the pages are used. Pairs with grow(). */
		struct shelf *shelf = load_acquire(&current_names);
		size_t at = shelf ? load_relaxed(&shelf->used) : 0;

		if (shelf && at + size <= load_acquire(&shelf->size))
			name = claim_name(shelf, at, size);
		else if (!make_room_for_name(shelf, size))
			return NULL;
	}
	name->kind = kind;
	name->n = n;
	return name;
}

struct store_name *bctr_names_add_texts(unsigned int kind, uint32_t n,
					const char *const *texts,
					size_t n_texts)
{
	size_t size = NAME_HEAD_SIZE;
	struct store_name *name;
	char *end;

	for (size_t i = 0; i < n_texts; i++)
		size += strlen(texts[i]) + 1;
	name = add_name(kind, n, round_up(size, 4));
	if (!name)
		return NULL;
	end = name->text;
	for (size_t i = 0; i < n_texts; i++)
		end = stpcpy(end, texts[i]) + 1;
	return name;
}

struct store_name *bctr_names_add(unsigned int kind, uint32_t n,
				  const char *first, const char *second)
{
	return bctr_names_add_texts(kind, n, (const char *[]){ first, second },
				    2);
}

static struct store_name *add_again(const struct store_name *old)
{
	struct store_name *name = add_name(old->kind, old->n, old->size);

	if (name)
		memcpy(name->text, old->text, old->size - NAME_HEAD_SIZE);
	return name;
}

void bctr_names_publish(struct store_name *name, uint32_t id)
{
	while (name) {
		/* A seal's copy has the id, or else we see its epoch. */
		if (name->epoch == atomic_load(&epoch))
			atomic_store(&name->id, id);
		if (name->epoch == atomic_load(&epoch))
			return;
		name = add_again(name);
	}
	bctr_root->is_short = true;
}

void bctr_names_seal(void)
{
	current_names = NULL;
	epoch++;
}

void bctr_names_inherit(void)
{
	for_each_room(room) {
		if (room->about.role != ROOM_NAMES || room->about.is_inherited)
			continue;
		room->about.is_inherited = true;
		room->about.size = ((struct shelf *)room)->used;
	}
	bctr_names_seal();
}
