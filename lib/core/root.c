// SPDX-License-Identifier: MIT
/* The root, and the anchor by which a reader finds it. */
#include "lib/core/root.h"
#include "lib/core/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Volatile, as only outsiders read it. */
static volatile struct store_anchor anchor = { .magic = ANCHOR_MAGIC,
					       .version = STORE_VERSION };

static struct room root_room = { .about.role = ROOM_ROOT };
static struct store_root without_memory;
struct store_root *bctr_root = &without_memory;

static bool make_place(struct room *room)
{
	uint32_t place = bctr_root->n_rooms;
	size_t size = sizeof(*bctr_root) + (place + 1) * sizeof(room->about);

	if (size > root_room.mapped[PART_SLOTS] &&
	    !bctr_room_extend(&root_room, size + size / 2))
		return false;
	room->place = place;
	bctr_root->n_rooms = place + 1;
	return true;
}

void bctr_room_show(struct room *room)
{
	struct store_room *about = &room->about, *shown;

	if (!about->role || bctr_root == &without_memory)
		return;
	if (!room->place && room != &root_room && !make_place(room)) {
		bctr_root->is_short = true;
		return;
	}
	about->address = (uintptr_t)room->start;
	if (!about->is_inherited) {
		about->size = room->mapped[PART_SLOTS];
		about->offset = room->span.offset;
	}
	shown = (struct store_room *)(bctr_root + 1) + room->place;
	memcpy(&shown->address, &about->address,
	       sizeof(*about) - offsetof(struct store_room, address));
	shown->is_inherited = about->is_inherited;
	shown->start = about->start;
	shown->is_excluded = about->is_excluded;
	shown->tid = about->tid;
	/* Each makes sense of those before. Pairs with readers outside. */
	__atomic_store_n(&shown->kept, about->kept, __ATOMIC_RELEASE);
	__atomic_store_n(&shown->size, about->size, __ATOMIC_RELEASE);
	__atomic_store_n(&shown->role, about->role, __ATOMIC_RELEASE);
	__atomic_store_n(&shown->folded_in, about->folded_in, __ATOMIC_RELEASE);
}

bool bctr_root_move(enum keeping keeping)
{
	if (keeping == KEEP_CONTENTS)
		memset(bctr_root->magic, 0, MAGIC_SIZE);
	return bctr_root != &without_memory &&
	       bctr_room_move(&root_room, keeping);
}

void bctr_root_hold(void)
{
	bctr_root->offset = root_room.span.offset;
	bctr_root->has_lock = bctr_store_hold(bctr_root->offset);
	bctr_room_show(&root_room);
}

void bctr_root_begin(const struct store_root *parent)
{
	struct store_root *root = &without_memory;
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	if (root_room.mapped[PART_SLOTS] ||
	    bctr_room_extend(&root_room, sizeof(*root)))
		root = (struct store_root *)root_room.start;
	*root = (struct store_root){
		.version = STORE_VERSION,
		.refused = bctr_refused_names,
		.scope_serial = parent ? parent->scope_serial : 0,
		.forks = bctr_process.forks,
		.start_ns = bctr_process.start_ns,
		.alive_ns = now_ns,
		.start_time_ns = clock_ns(CLOCK_REALTIME) -
				 (now_ns - bctr_process.start_ns),
		.pid = bctr_process.pid,
		.n_rooms = root != &without_memory,
		.is_child = parent != NULL,
		.is_short = root == &without_memory ||
			    (parent && parent->is_short),
	};
	memcpy(root->process, bctr_process.id, sizeof(root->process));
	if (parent)
		memcpy(root->program, parent->program, sizeof(root->program));
	else
		strncpy(root->program, program_invocation_short_name,
			sizeof(root->program) - 1);
	for (size_t i = 0; parent && i < STORE_OUTPUTS; i++) {
		root->outputs[i] = parent->outputs[i];
		root->outputs[i].seq = 0;
	}
	if (parent && parent->offset)
		root->has_foreign_pid = parent->has_foreign_pid || !getppid();
	bctr_root = root;
}

void bctr_root_finish(void)
{
	for_each_room(room)
		bctr_room_show(room);
	for (size_t i = 0; i < sizeof(bctr_process.id); i++)
		anchor.process[i] = bctr_process.id[i];
	/* All else comes before the magic. Pairs with readers outside. */
	atomic_thread_fence(memory_order_release);
	memcpy(bctr_root->magic, ROOT_MAGIC, sizeof(ROOT_MAGIC));
	anchor.self = (uintptr_t)&anchor;
	anchor.root = (uintptr_t)bctr_root;
}
