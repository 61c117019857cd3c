// SPDX-License-Identifier: MIT
/* A snapshot's notes. */
#include "lib/base/error.h"
#include "lib/core/name.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/counter.h>
#include <string.h>

int bctr_snapshot_add_note(struct bctr_snapshot *snapshot, const char *name,
			   const char *text)
{
	struct bctr_note note = { .size = sizeof(note) }, *notes;
	int err = snapshot ? 0 : bctr_fail_null("the snapshot");

	err = err ?: bctr_check_name(name, BCTR_MAX_GROUP, "the note's name");
	err = err ?: bctr_check_name(text, BCTR_MAX_NAME, "the note");
	if (err)
		return err;
	if (snapshot->thread.name)
		return bctr_fail(EINVAL, "a thread's share holds no notes");
	notes = bctr_grow(snapshot->notes, snapshot->n_notes, sizeof(note));
	if (notes)
		snapshot->notes = notes;
	note.name = bctr_snapshot_keep(snapshot, name);
	note.text = bctr_snapshot_keep(snapshot, text);
	if (!notes || !note.name || !note.text)
		return bctr_fail_memory("a snapshot's notes");
	notes[snapshot->n_notes++] = note;
	return 0;
}

const struct bctr_note *bctr_snapshot_note(const struct bctr_snapshot *snapshot,
					   size_t index)
{
	return snapshot && index < snapshot->n_notes ? &snapshot->notes[index] :
						       NULL;
}

const char *bctr_snapshot_find_note(const struct bctr_snapshot *snapshot,
				    const char *name)
{
	for (size_t i = 0; snapshot && name && i < snapshot->n_notes; i++)
		if (!strcmp(snapshot->notes[i].name, name))
			return snapshot->notes[i].text;
	return NULL;
}
