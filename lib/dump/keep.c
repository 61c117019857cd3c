// SPDX-License-Identifier: MIT
#include "lib/dump/keep.h"
#include "lib/base/utf8.h"
#include "lib/core/counters.h"
#include "lib/core/keep.h"
#include "lib/core/names.h"
#include "lib/core/process.h"
#include "lib/family/label.h"
#include "lib/outside/stores.h"

#include <stdlib.h>

static void identify(const struct output *output, struct store_output *kept)
{
	char path[EXPANDED_SIZE];

	bctr_expand(output->pattern, bctr_process.pid, path);
	kept->pid = bctr_process.pid;
	bctr_identify(path, &kept->file, &kept->place);
	if (output->format->replaces_file)
		kept->file = 0;
}

static struct store_output *take_place(const struct store_output *wanted,
				       struct store_name *name)
{
	struct store_output *place = NULL;
	sigset_t saved;

	lock_masked(&bctr_room_lock, &saved);
	for (size_t i = STORE_OUTPUTS; i--;)
		if (bctr_root->outputs[i].state != OUTPUT_PENDING)
			place = &bctr_root->outputs[i];
	if (place) {
		*place = *wanted;
		/* After the rest of it. Pairs with readers outside. */
		place->state = OUTPUT_PENDING;
	}
	unlock_masked(&bctr_room_lock, &saved);
	if (place)
		bctr_names_publish(name, place - bctr_root->outputs + 1);
	return place;
}

static bool can_be_kept(const struct output *output, char path[EXPANDED_SIZE])
{
	struct stat file;

	if (!output->pattern || output->is_hosts)
		return false;
	bctr_expand(output->pattern, bctr_process.pid, path);
	return stat(path, &file) || S_ISREG(file.st_mode);
}

void bctr_output_reserve(const struct output *output)
{
	char path[EXPANDED_SIZE];

	if (can_be_kept(output, path) && !is_watched(output->pattern))
		bctr_store_reserve(bctr_process.id);
}

void bctr_output_keep(struct output *output, const char *filter)
{
	struct store_output wanted = { 0 };
	struct store_name *name;
	char path[EXPANDED_SIZE];
	int cancel, fd;

	if (output->kept || output->keep_error || !can_be_kept(output, path))
		return;
	output->keep_error = bctr_keep_process();
	if (output->keep_error)
		return;
	/*
	 * So that a shell's glob finds it, and a successor can be told from it.
	 */
	cancel = forbid_cancel();
	fd = output->format->replaces_file ?
		     -1 :
		     open_high(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
	if (fd >= 0)
		close(fd);
	restore_cancel(cancel);
	wanted.pattern = hash_pattern(output->pattern);
	identify(output, &wanted);
	name = bctr_names_add(NAME_OUTPUT, 0, path, filter ?: "");
	output->kept = name ? take_place(&wanted, name) : NULL;
	output->keep_error = output->kept ? 0 : -ENOMEM;
	output->is_watched = output->kept && is_watched(output->pattern);
}

void bctr_announce_store(struct bctr_dumper *dumper)
{
	BCTR_SIZED(bctr_snapshot_info, info, .pid = bctr_process.pid,
		   .process = bctr_process.id, .reason = BCTR_REASON_REQUEST);
	struct bctr_snapshot *dump = NULL;

	/* A child that never counts leaves nothing to expect. */
	if (!dumper->output.is_watched || bctr_root->is_child)
		return;
	if (!bctr_snapshot_new(&info, &dump) &&
	    !bctr_snapshot_add_note(dump, BCTR_NOTE_STORE, bctr_store_path()))
		bctr_dumper_write(dumper, dump);
	bctr_snapshot_free(dump);
}

int bctr_note_unkept(const struct output *output, struct bctr_snapshot *dump)
{
	bool is_last = dump->info.reason == BCTR_REASON_EXIT;
	int error = -output->keep_error;
	char text[400];

	if (output->kept && bctr_store_was_removed())
		error = EIDRM;
	if (!error || (is_last && !bctr_root->has_children))
		return 0;
	snprintf(
		text, sizeof(text),
		"pid %d has no store in %.100s (%s), so %s; BENCHCTR_STORES names another folder on tmpfs",
		dump->info.pid, bctr_store_folder(),
		error == EIDRM	     ? "it was removed" :
		error == EMEDIUMTYPE ? "not on tmpfs" :
		error == EFBIG	     ? "`ulimit -f` is too low" :
				       strerror(error),
		is_last ? "a child that ended without exit() is left out" :
			  "later counts are lost unless it calls exit()");
	make_printable(text);
	return bctr_snapshot_add_note(dump, BCTR_NOTE_MISSING, text);
}

static void show_events(const struct bctr_snapshot *snapshot)
{
	static struct room shown = { .about.role = ROOM_EVENTS };
	size_t n = snapshot->n_events;
	sigset_t saved;

	lock_masked(&bctr_room_lock, &saved);
	bctr_root->alive_ns = clock_ns(CLOCK_MONOTONIC);
	if (n && !bctr_room_extend(&shown, n * sizeof(struct store_event)))
		n = 0;
	for (size_t i = 0; i < n; i++) {
		struct store_event *to = (struct store_event *)shown.start + i;
		const struct bctr_event *event = &snapshot->events[i];

		strncpy(to->name, event->name, sizeof(to->name) - 1);
		strncpy(to->why, event->why ?: "", sizeof(to->why) - 1);
		to->status = event->status;
		to->total = max_u64(to->total, event->total);
		/* After the first name. Pairs with readers outside. */
		__atomic_store_n(&to->sampled_ns, bctr_root->alive_ns,
				 __ATOMIC_RELEASE);
	}
	unlock_masked(&bctr_room_lock, &saved);
}

void bctr_keep_dumped(struct output *output, const struct bctr_snapshot *dump)
{
	struct store_output now;
	sigset_t saved;

	if (dump->info.reason != BCTR_REASON_WINDOW)
		show_events(dump);
	if (!output->kept)
		return;
	/* It may have been rotated. */
	identify(output, &now);
	lock_masked(&bctr_room_lock, &saved);
	output->kept->seq = dump->info.seq;
	output->kept->pid = now.pid;
	output->kept->file = now.file;
	output->kept->place = now.place;
	unlock_masked(&bctr_room_lock, &saved);
}

void bctr_keep_finished(struct output *output)
{
	sigset_t saved;

	if (!output->kept)
		return;
	lock_masked(&bctr_room_lock, &saved);
	output->kept->state = OUTPUT_WRITTEN;
	/* It was counted as lost at the fork, and now is not. */
	if (bctr_store && !is_kept() && !has_pending_output(bctr_root))
		bctr_store->lost--;
	unlock_masked(&bctr_room_lock, &saved);
	output->kept = NULL;
}

void bctr_keep_exit(void)
{
	sigset_t saved;

	lock_masked(&bctr_room_lock, &saved);
	bctr_root->alive_ns = clock_ns(CLOCK_MONOTONIC);
	bctr_root->has_exited = true;
	unlock_masked(&bctr_room_lock, &saved);
}

void bctr_keep_sample(bool with_callbacks)
{
	struct bctr_snapshot *events = bctr_snapshot_alloc();

	if (events && !bctr_snapshot_take_events(events))
		show_events(events);
	bctr_snapshot_free(events);
	if (!with_callbacks)
		return;
	bctr_mark_counted_cells();
	bctr_callbacks_ask_safely();
}

bool bctr_store_will_do(const struct output *output)
{
	return output->is_watched && bctr_is_kept_whole() &&
	       !bctr_store_was_removed();
}

bool bctr_has_news(const struct bctr_dumper *dumper)
{
	size_t n = bctr_slots_in_use();
	uint64_t *totals;
	bool has_counted;

	if (dumper->forks == bctr_process.forks || dumper->seq ||
	    bctr_refused_names)
		return true;
	totals = malloc(n * sizeof(*totals));
	has_counted = !totals;
	if (totals)
		bctr_read_all(totals, n);
	for (size_t id = 1; !has_counted && id < n; id++)
		has_counted = totals[id];
	free(totals);
	return has_counted;
}
