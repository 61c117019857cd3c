// SPDX-License-Identifier: MIT
/* The processes in one store. Their roots are found among its spans. */
#include "lib/base/libc.h"
#include "lib/outside/stores.h"
#include "lib/store/file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

bool bctr_store_is_locked(const struct store *store, uint64_t byte)
{
	struct flock lock = { .l_type = F_WRLCK,
			      .l_start = (off_t)byte,
			      .l_len = 1 };

	return fcntl(store->source.fd, F_OFD_GETLK, &lock) ||
	       lock.l_type != F_UNLCK;
}

/* Past RLIMIT_FSIZE it would raise a signal. No count depends on these. */
void bctr_store_put(const struct store *store, uint64_t offset,
		    const void *bytes, size_t size)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && offset + size <= limit.rlim_cur)
		TEMP_FAILURE_RETRY(
			pwrite(store->source.fd, bytes, size, (off_t)offset));
}

static bool has_our_pids(const struct store *store,
			 const struct store_root *root)
{
	return root->pid > 0 && !root->has_foreign_pid &&
	       store->header.pid_namespace == bctr_pid_namespace();
}

/* In doubt it runs. A lock ends at exec too, whatever becomes of the pid. */
static bool has_ended(const struct store *store, const struct store_root *root)
{
	if (store->has_ended)
		return true;
	if (root->has_lock)
		return !bctr_store_is_locked(store, root->offset);
	return has_our_pids(store, root) && kill(root->pid, 0) &&
	       errno == ESRCH;
}

/*
 * The index of the output, or STORE_OUTPUTS for none, or -1 if it is unwanted.
 */
static int wanted_output(struct store *store, const struct store_root *root)
{
	const struct store_query *query = store->query;
	bool is_own = bctr_store &&
		      !strcmp(store->source.name, bctr_store_path());
	int found = -1;

	if ((query->pid && query->pid != root->pid) ||
	    (query->process && strncmp(query->process, root->process,
				       sizeof(root->process)) != 0))
		return -1;
	if (!query->wants)
		return has_pending_output(root) ? STORE_OUTPUTS : -1;
	for (int i = 0; i < STORE_OUTPUTS; i++) {
		if (!root->outputs[i].state ||
		    !query->wants(query, &root->outputs[i], is_own))
			continue;
		store->wanted = *root;
		if (root->outputs[i].state == OUTPUT_PENDING)
			found = i;
	}
	return found;
}

static void punch(const struct store *store, uint64_t offset)
{
	if (offset && offset % STORE_SPAN == 0)
		fallocate(store->source.fd,
			  FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)offset, STORE_SPAN);
}

/* Gives back its memory, but for what its children may be using or copying. */
static void retire(struct store *store, const struct store_root *root)
{
	for (uint32_t i = 1; i < min_size(root->n_rooms, MAX_ROOMS); i++) {
		struct store_room room;

		if (bctr_source_read(&store->source,
				     root->offset + sizeof(*root) +
					     i * sizeof(room),
				     &room, sizeof(room)))
			break;
		if (!room.is_inherited &&
		    !(root->has_children && is_passed_on(room.role)))
			punch(store, room.offset);
	}
	punch(store, root->offset);
	store->header.retired++;
	bctr_store_put(store, offsetof(struct store_header, retired),
		       &store->header.retired, sizeof(store->header.retired));
}

bool bctr_put_off_damage(struct store_query *query, int err)
{
	if (err != -EBADMSG && err != -EPROTO)
		return false;
	if (!query->damage) {
		query->damage = err;
		stpcpy(query->why, bctr_last_error());
	}
	return true;
}

static int visit(struct store *store, const struct store_root *root,
		 const struct circumstances *known, bool *is_damaged)
{
	struct store_query *query = store->query;
	struct bctr_snapshot *snapshot = NULL;
	struct image image;
	int err = bctr_image_read(&image, &store->source, root->offset);

	if (err == -EFAULT)
		err = bctr_fail_damaged(&store->source,
					"a room lies past its end");
	err = err ?: bctr_image_snapshot(&image, known, &snapshot);
	bctr_image_free(&image);
	*is_damaged = bctr_put_off_damage(query, err);
	if (*is_damaged)
		return 0;
	query->n_visited += snapshot != NULL;
	return snapshot ? query->options.visit(snapshot, query->options.arg) :
			  err;
}

static int visit_member(struct store *store, struct store_root *root)
{
	const struct store_query *query = store->query;
	int output = wanted_output(store, root), err = 0;
	struct circumstances known = { .now_ns = clock_ns(CLOCK_MONOTONIC),
				       .output = output,
				       .flags = query->options.flags };
	/* Only a root says which output is to hear of them, so one stays. */
	bool must_stay = !store->n_roots++ && has_untold_losses(store);
	bool is_damaged = false;

	known.has_ended = has_ended(store, root);
	if (!known.has_ended && has_our_pids(store, root))
		known.pid = root->pid;
	/* Before it ended, it may have written its last dump itself. */
	if (known.has_ended) {
		err = bctr_source_read(&store->source, root->offset, root,
				       sizeof(*root));
		if (err)
			return err;
		known.output = output = wanted_output(store, root);
	}
	if (known.has_ended && !query->is_prompt)
		known.now_ns = 0;
	if (output >= 0 && store->is_trusted &&
	    (known.has_ended ? !query->only_running :
			       !(known.flags & BCTR_OUTSIDE_ENDED)))
		err = visit(store, root, &known, &is_damaged);
	if (!err && !is_damaged && store->is_taking && known.has_ended &&
	    output >= 0 && output < STORE_OUTPUTS) {
		root->outputs[output].state = OUTPUT_WRITTEN;
		bctr_store_put(
			store,
			root->offset + offsetof(struct store_root, outputs) +
				output * sizeof(root->outputs[0]),
			&root->outputs[output], sizeof(root->outputs[output]));
	}
	if (has_pending_output(root))
		store->n_pending++;
	else if (store->is_taking && known.has_ended && !must_stay)
		retire(store, root);
	else
		store->n_finishing += root->has_exited;
	return err;
}

int bctr_visit_members(struct store *store)
{
	int err = 0;

	for (off_t at = STORE_SPAN; !err; at += STORE_SPAN) {
		struct store_root root;

		at = lseek(store->source.fd, at, SEEK_DATA);
		if (at < 0 && errno != ENXIO)
			return bctr_source_fail(&store->source);
		if (at < 0 || at > INT64_MAX - 2 * (off_t)STORE_SPAN)
			break;
		at -= at % (off_t)STORE_SPAN;
		/* Each child may share all the names, and be read with them. */
		store->source.budget = budget_for(store->file.st_blocks * 512);
		err = bctr_source_read(&store->source, at, &root, sizeof(root));
		if (!err &&
		    !memcmp(root.magic, ROOT_MAGIC, sizeof(ROOT_MAGIC)) &&
		    root.offset == (uint64_t)at)
			err = visit_member(store, &root);
		else if (err == -EFAULT)
			return 0;
	}
	return err;
}
