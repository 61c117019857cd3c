// SPDX-License-Identifier: MIT
/* What is said in words of a process that was read from outside. */
#include "lib/base/sized.h"
#include "lib/base/utf8.h"
#include "lib/outside/image.h"

#include <benchctr/counter.h>
#include <stdarg.h>

const char *bctr_image_lacks(const struct image *image)
{
	const char *why = NULL;

	if (image->root.is_short)
		return "it had no memory to record some names or threads";
	for (size_t i = 0; image->source->is_store && i < image->root.n_rooms;
	     i++) {
		const struct store_room *room = &image->rooms[i];

		if (!is_needed(room, image->root.generation) ||
		    room->kept >= room->size)
			continue;
		if (room->role != ROOM_BLOCK && room->role != ROOM_ATOMIC)
			return "its store could not grow, as tmpfs was full or `ulimit -f` too low";
		why = "a thread is not in its store: tmpfs was full, `ulimit -f` too low, or the thread counted before the output was set";
	}
	return why;
}

__attribute__((format(printf, 3, 4))) static int
add_note(struct bctr_snapshot *to, const char *name, const char *format, ...)
{
	char text[BCTR_MAX_NAME + 1];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	make_printable(text);
	return text[0] ? bctr_snapshot_add_note(to, name, text) : 0;
}

static int add_listing(const struct image *image, struct bctr_snapshot *to)
{
	const struct store_root *root = &image->root;
	int err = add_note(to, BCTR_NOTE_PROGRAM, "%.*s",
			   (int)sizeof(root->program), root->program);

	for (size_t i = 0; !err && i < STORE_OUTPUTS; i++)
		if (root->outputs[i].state == OUTPUT_PENDING &&
		    image->outputs[i])
			err = add_note(to, BCTR_NOTE_OUTPUT, "%s",
				       image->outputs[i]->text);
	if (!err && image->source->is_store)
		err = add_note(to, BCTR_NOTE_STORE, "%s", image->source->name);
	return err;
}

int bctr_image_add_notes(const struct image *image,
			 const struct circumstances *known,
			 struct bctr_snapshot *to)
{
	const char *lack = bctr_image_lacks(image);
	int err = 0, pid = image->root.pid;

	if (known->has_ended && !image->root.has_exited)
		err = add_note(
			to, BCTR_NOTE_ENDING,
			"pid %d ended without exit(): by _exit(), exec or a signal",
			pid);
	if (!err && lack)
		err = add_note(to, BCTR_NOTE_MISSING,
			       "pid %d may have counted more: %s", pid, lack);
	if (!err && known->flags & BCTR_OUTSIDE_LIST)
		err = add_listing(image, to);
	return err;
}

int bctr_read_outside_options(struct bctr_outside_options *options,
			      const struct bctr_outside_options *given)
{
	const uint32_t known = BCTR_OUTSIDE_THREADS | BCTR_OUTSIDE_LIST |
			       BCTR_OUTSIDE_ENDED | BCTR_OUTSIDE_TAKE |
			       BCTR_OUTSIDE_REMOVE;
	int err =
		bctr_read_sized(options, given, reserved, "outside options") ?:
			bctr_check_flags(options->flags, known,
					 options->reserved, "outside options");

	return err ?: options->visit ? 0 : bctr_fail_null("the visitor");
}
