// SPDX-License-Identifier: MIT
/* The folder of stores: which to trust, and when each one goes. */
#include "lib/outside/stores.h"
#include "lib/base/descriptor.h"
#include "lib/store/file.h"

#include <dirent.h>
#include <limits.h>

#define LOCK_WAIT_MS 1000
#define HOUR_S 3600
#define WEEK_S (7 * 24 * HOUR_S)

static bool lock(const struct store *store)
{
	struct flock lock = { .l_type = store->is_taking ? F_WRLCK : F_RDLCK,
			      .l_start = READING_LOCK,
			      .l_len = 1 };

	for (int ms = 0; fcntl(store->source.fd, F_OFD_SETLK, &lock); ms++) {
		if (errno != EAGAIN || ms == LOCK_WAIT_MS)
			return false;
		usleep(1000);
	}
	return true;
}

/* A dump of no one, for what no process's dump can say. */
static int tell(struct store *store, const char *text)
{
	struct store_query *query = store->query;
	char process[sizeof(store->wanted.process) + sizeof("-rest")];
	BCTR_SIZED(bctr_snapshot_info, info, .seq = 1, .process = process,
		   .reason = BCTR_REASON_EXIT,
		   .pid = store->wanted.pid & INT32_MAX);
	struct bctr_snapshot *snapshot;
	int err;

	snprintf(process, sizeof(process), "p%016" PRIx64 "-rest",
		 bctr_hash_names(store->source.name, "", NULL));
	err = bctr_snapshot_new(&info, &snapshot) ?:
		      bctr_snapshot_add_note(snapshot, BCTR_NOTE_MISSING, text);
	if (err)
		bctr_snapshot_free(snapshot);
	return err ?: query->options.visit(snapshot, query->options.arg);
}

static int tell_of_gaps(struct store *store)
{
	uint64_t lost = store->header.lost;
	char text[160];
	int err;

	if (!store->wanted.pid)
		return 0;
	if (!store->is_trusted && store->n_pending)
		return tell(
			store,
			"a process kept its counts in another user's store, as after a change of user and an exec; benchctr ps lists it");
	if (!has_untold_losses(store) || !store->is_trusted ||
	    (store->is_taking && !store->query->is_last && !store->has_ended))
		return 0;
	snprintf(
		text, sizeof(text),
		"%" PRIu64
		" forked process(es) found no space in their store, as tmpfs was full or `ulimit -f` too low, and wrote no last dump",
		lost - store->header.lost_and_told);
	err = tell(store, text);
	if (err || !store->is_taking)
		return err;
	store->header.lost_and_told = lost;
	bctr_store_put(store, offsetof(struct store_header, lost_and_told),
		       &lost, sizeof(lost));
	return 0;
}

static int find_output(struct bctr_snapshot *snapshot, void *unused)
{
	const struct bctr_note *note;
	bool exists = false;

	for (size_t i = 0; (note = bctr_snapshot_note(snapshot, i)); i++)
		exists |= !strcmp(note->name, BCTR_NOTE_OUTPUT) &&
			  !access(note->text, F_OK);
	bctr_snapshot_free(snapshot);
	return exists;
}

/* No one has come for its counts, or their file has been removed. */
static bool store_has_expired(struct store *store)
{
	uint64_t now = clock_ns(CLOCK_REALTIME) / NS_PER_S;
	uint64_t since = store->header.found_dead_s;
	struct store_query listing = {
		.options = { .visit = find_output, .flags = BCTR_OUTSIDE_LIST }
	};
	struct store look = { store->source, .file = store->file,
			      .query = &listing, .is_trusted = true,
			      .has_ended = true };

	if (!since || since > now)
		bctr_store_put(store,
			       offsetof(struct store_header, found_dead_s),
			       &now, sizeof(now));
	if (!since || since > now - HOUR_S)
		return false;
	return now >= since + WEEK_S ||
	       (!has_untold_losses(store) && !bctr_visit_members(&look));
}

static int read_store_header(struct store *store)
{
	store->source.budget = budget_for(0);
	return bctr_source_read(&store->source, 0, &store->header,
				sizeof(store->header));
}

static bool is_finished(struct store *store)
{
	struct store_header *header = &store->header;

	if (store->wanted.pid &&
	    store->query->options.flags & BCTR_OUTSIDE_REMOVE)
		return true;
	if (store->has_ended)
		return (!store->n_pending && !has_untold_losses(store)) ||
		       store_has_expired(store);
	/*
	 * After the members: one that forks counts the child before it
	 * finishes.
	 */
	return !store->n_pending && !read_store_header(store) &&
	       header->members == header->retired + store->n_finishing &&
	       !has_untold_losses(store);
}

static int read_store(struct store *store)
{
	struct store_header *header = &store->header;
	struct store_query *query = store->query;
	int err;

	/* Whoever holds it for so long is stopped, and we only read. */
	store->is_taking &= lock(store);
	err = read_store_header(store);
	if (err && err != -EFAULT)
		return err;
	/* After the magic: a store that is still being made has no lock yet. */
	store->has_ended = !bctr_store_is_locked(store, FAMILY_LOCK);
	if (err ||
	    memcmp(header->magic, HEADER_MAGIC, sizeof(HEADER_MAGIC)) != 0) {
		/* Its maker was killed before it could write a header. */
		if (store->is_taking && store->has_ended &&
		    store->file.st_blocks * 512 <= getpagesize() &&
		    store->file.st_mtime < time(NULL) - HOUR_S)
			unlink(store->source.name);
		return 0;
	}
	/* Again, as it is final only once the family has ended. */
	err = read_store_header(store);
	if (err)
		return err;
	/*
	 * It cannot say whose it is, so only one who asks for all hears of it.
	 */
	if (header->version != STORE_VERSION) {
		if (!query->wants && !query->pid && !query->process)
			bctr_put_off_damage(query,
					    bctr_check_layout(&store->source,
							      header->version));
		return 0;
	}
	err = bctr_visit_members(store) ?: tell_of_gaps(store);
	if (!err && store->is_taking && is_finished(store))
		unlink(store->source.name);
	return err;
}

/* Other errors say that it is gone, is not ours, or is no store. */
static bool is_our_failure(void)
{
	return errno == EMFILE || errno == ENFILE || errno == ENOMEM;
}

static int open_store(struct store_query *query, const char *path)
{
	struct flock all = { .l_type = F_UNLCK };
	struct store store = { .source = { .name = path, .is_store = true },
			       .query = query,
			       .is_taking = query->options.flags &
					    BCTR_OUTSIDE_TAKE };
	int fd = open_high(path,
			   (store.is_taking ? O_RDWR : O_RDONLY) | O_NOFOLLOW |
				   O_NONBLOCK | O_NOCTTY,
			   0);
	int err = 0;

	if (fd < 0)
		return is_our_failure() ? bctr_source_fail(&store.source) : 0;
	store.source.fd = fd;
	if (fstat(fd, &store.file)) {
		err = bctr_source_fail(&store.source);
	} else if (S_ISREG(store.file.st_mode) && store.file.st_nlink == 1 &&
		   !(store.file.st_mode & 022)) {
		store.is_trusted = store.file.st_uid == geteuid() ||
				   query->any_owner ||
				   (query->other_owner &&
				    store.file.st_uid == query->other_owner);
		if (store.is_trusted || !store.is_taking)
			err = read_store(&store);
	}
	/* Closing is not enough: a child may have inherited the descriptor. */
	fcntl(fd, F_OFD_SETLK, &all);
	close(fd);
	return err;
}

static int open_each_store(struct store_query *query)
{
	const struct source source = { .name = bctr_store_folder() };
	DIR *folder = opendir(source.name);
	int err = 0;

	if (!folder)
		return is_our_failure() ? bctr_source_fail(&source) : 0;
	for (struct dirent *entry; !err && (entry = readdir(folder));) {
		char path[PATH_MAX];

		if (!strncmp(entry->d_name, STORE_PREFIX,
			     strlen(STORE_PREFIX)) &&
		    snprintf(path, sizeof(path), "%s/%s", bctr_store_folder(),
			     entry->d_name) < PATH_MAX)
			err = open_store(query, path);
	}
	closedir(folder);
	return err;
}

int bctr_query_stores(struct store_query *query)
{
	int err;

	query->any_owner |= !query->wants;
	if (!query->wants)
		query->options.flags &= ~BCTR_OUTSIDE_TAKE;
	err = query->path ? open_store(query, query->path) :
			    open_each_store(query);
	return err || !query->damage ?
		       err :
		       bctr_fail(-query->damage, "%s", query->why);
}

static bool is_of_file(const struct store_query *query,
		       const struct store_output *output, bool is_own_family)
{
	const struct store_output *ours = query->context;

	/* With no place, its folder did not exist or was out of its sight. */
	if (query->any_owner || !output->place)
		return output->pattern == ours->pattern;
	if (ours->file && output->file)
		return output->file == ours->file;
	return ours->place && output->place == ours->place;
}

/* Of the absolute name that a dumper would make of it. */
static uint64_t hash_path(const char *path)
{
	char folder[PATH_MAX], whole[2 * PATH_MAX];

	if (path[0] == '/' || !getcwd(folder, sizeof(folder)))
		return hash_pattern(path);
	snprintf(whole, sizeof(whole), "%s/%s", folder, path);
	return hash_pattern(whole);
}

int bctr_outside_stores(const char *output,
			const struct bctr_outside_options *given)
{
	struct store_output ours = { 0 };
	struct store_query query = { .context = &ours };
	int err = bctr_read_outside_options(&query.options, given), cancel;
	struct stat file;

	if (err)
		return err;
	if (output) {
		query.wants = is_of_file;
		bctr_identify(output, &ours.file, &ours.place);
		query.other_owner = stat(output, &file) ? 0 : file.st_uid;
		query.any_owner = query.is_prompt = is_watched(output);
		ours.pattern = hash_path(output);
	}
	query.is_last = query.options.flags & BCTR_OUTSIDE_REMOVE;
	cancel = forbid_cancel();
	err = bctr_query_stores(&query);
	restore_cancel(cancel);
	return err;
}
