// SPDX-License-Identifier: MIT
#include "tools/read/family.h"
#include "tools/common/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A store does not say whose child each of its processes is. */
struct store {
	struct metric_key key; /* its path, as the group */
	bool has_member, has_stranger;
	bool has_unread; /* a process that has ended */
};

static int by_pid(const void *left, const void *right)
{
	const struct proc_entry *a = left, *b = right;

	return (a->pid > b->pid) - (a->pid < b->pid);
}

static struct member *find_member(struct member *members, size_t n, int32_t pid)
{
	const struct proc_entry key = { .pid = pid };

	return n ? bsearch(&key, members, n, sizeof(*members), by_pid) : NULL;
}

/* The earlier member that it is, if its pid has not changed hands. */
static struct member *as_before(const struct family *family,
				const struct proc_entry *entry)
{
	struct member *old =
		find_member(family->members, family->n_members, entry->pid);

	return old && old->entry.start == entry->start ? old : NULL;
}

static bool descends(const struct family *family, struct member *all, size_t n,
		     const struct member *process)
{
	/* Pids that are reused while we read could make a circle. */
	for (size_t steps = 0; process && steps < n; steps++) {
		if (as_before(family, &process->entry))
			return true;
		process = find_member(all, n, process->entry.parent);
	}
	return false;
}

static enum status find_members(struct family *family)
{
	int32_t *pids = proc_list("/proc");
	size_t n = 0, n_members = 0;
	struct member *members, *all;

	if (!pids)
		return fail("cannot list /proc: %s", strerror(errno));
	while (pids[n])
		n++;
	members = calloc(2 * n + 1, sizeof(*members));
	if (!members) {
		free(pids);
		return fail("out of memory");
	}
	all = members + n;
	n = 0;
	for (const int32_t *pid = pids; *pid; pid++)
		n += *pid != getpid() && proc_read(*pid, &all[n].entry);
	for (size_t i = 0; i < n; i++)
		if (descends(family, all, n, &all[i]))
			members[n_members++] =
				*(as_before(family, &all[i].entry) ?: &all[i]);
	free(pids);
	free(family->members);
	family->members = members;
	family->n_members = n_members;
	return STATUS_OK;
}

static enum status take_reading(void *context, struct bctr_snapshot *reading)
{
	struct family *family = context;

	if (!bctr_snapshot_filter(reading, family->filter))
		return latest_pass(&family->latest, reading);
	bctr_snapshot_free(reading);
	return fail("%s", bctr_last_error());
}

static uint32_t flags_of(const struct family *family)
{
	return family->threads ? BCTR_OUTSIDE_THREADS : 0;
}

static int read_process(struct family *family, int32_t pid)
{
	return outside_process(pid, flags_of(family),
			       (struct taker){ take_reading, family });
}

static bool is_refusal(int result)
{
	return result < 0 && result != -ESRCH && result != -ENODATA;
}

/* As a process that has no counts, but a note. */
static enum status pass_refusal(struct family *family, int32_t pid)
{
	const struct bctr_snapshot_info info = { .size = sizeof(info),
						 .pid = pid,
						 .reason = BCTR_REASON_EXIT };
	struct bctr_snapshot *dump;
	char why[512];

	copy_safe_text(why, sizeof(why), bctr_last_error(), SIZE_MAX);
	if (!bctr_snapshot_new(&info, &dump) &&
	    !bctr_snapshot_add_note(dump, BCTR_NOTE_MISSING, why))
		return hand_over(family->to, dump);
	bctr_snapshot_free(dump);
	return fail("%s", bctr_last_error());
}

static enum status read_member(struct family *family, struct member *member)
{
	int32_t pid = member->entry.pid;
	int result = read_process(family, pid);
	struct proc_entry now;

	/* It may have been amid an exec, or its exit. */
	if (is_refusal(result) && !member->was_refused)
		result = read_process(family, pid);
	if (!is_refusal(result) || member->was_refused || !proc_read(pid, &now))
		return result > 0 ? STATUS_FAILED : STATUS_OK;
	member->was_refused = true;
	return pass_refusal(family, pid);
}

/* One that was forked since the members were found is none. */
static bool is_stranger(const struct family *family, int32_t pid)
{
	struct proc_entry entry;

	return proc_read(pid, &entry) && !as_before(family, &entry) &&
	       !find_member(family->members, family->n_members, entry.parent);
}

static enum status survey(void *context, struct bctr_snapshot *listed)
{
	struct family *family = context;
	const char *path = bctr_snapshot_find_note(listed, BCTR_NOTE_STORE);
	const struct metric_key key = { .group = path ?: "",
					.name = "",
					.label = "" };
	struct store *store =
		by_name_get(&family->stores, &key, sizeof(*store));
	bool is_known = latest_knows(&family->latest, listed);

	if (store) {
		store->has_member |= is_known;
		if (is_exit(listed))
			store->has_unread |=
				!latest_has_ended(&family->latest, listed);
		else if (!is_known)
			store->has_stranger |= is_stranger(
				family, bctr_snapshot_get_info(listed)->pid);
	}
	bctr_snapshot_free(listed);
	return store ? STATUS_OK : STATUS_FAILED;
}

static enum status adopt(void *context, struct bctr_snapshot *listed)
{
	struct family *family = context;
	const char *path = bctr_snapshot_find_note(listed, BCTR_NOTE_STORE);
	const struct metric_key key = { .group = path ?: "",
					.name = "",
					.label = "" };
	const struct store *store = by_name_find(&family->stores, &key);

	if (store && store->has_member && !store->has_stranger)
		return latest_expect(&family->latest, listed);
	bctr_snapshot_free(listed);
	return STATUS_OK;
}

static enum status take_if_known(void *context, struct bctr_snapshot *reading)
{
	struct family *family = context;

	if (latest_knows(&family->latest, reading))
		return take_reading(family, reading);
	bctr_snapshot_free(reading);
	return STATUS_OK;
}

/* The library's errors are left out, as they may be of anybody's store. */
static enum status read_ended(struct family *family)
{
	bool any = false;

	if (outside_stores(NULL, BCTR_OUTSIDE_LIST,
			   (struct taker){ survey, family }) > 0)
		return STATUS_FAILED;
	for (size_t i = 0; i < family->stores.n; i++) {
		struct store *store = family->stores.entries[i];

		any |= store->has_member && store->has_unread;
		store->has_unread = false;
	}
	if (any &&
	    (outside_stores(NULL, BCTR_OUTSIDE_LIST | BCTR_OUTSIDE_ENDED,
			    (struct taker){ adopt, family }) > 0 ||
	     outside_stores(NULL, flags_of(family) | BCTR_OUTSIDE_ENDED,
			    (struct taker){ take_if_known, family }) > 0))
		return STATUS_FAILED;
	return STATUS_OK;
}

enum status family_read(struct family *family)
{
	enum status status = find_members(family);

	for (size_t i = 0; !status && i < family->n_members; i++)
		status = read_member(family, &family->members[i]);
	status = status ?: read_ended(family);
	return status ?: latest_end_round(&family->latest);
}

enum status family_open(struct family *family)
{
	int result = outside_process(family->pid, BCTR_OUTSIDE_LIST,
				     (struct taker){ latest_expect,
						     &family->latest });
	char why[512];

	/* A script has no counters, but what it starts may. */
	if (result && result != -ENODATA)
		return outside_status(result);
	snprintf(why, sizeof(why), "%s", bctr_last_error());
	family->latest.to = family->to;
	family->members = calloc(1, sizeof(*family->members));
	if (!family->members)
		return fail("out of memory");
	family->n_members = proc_read(family->pid, &family->members->entry);
	if (family_read(family))
		return STATUS_FAILED;
	return family->latest.processes.n ?
		       STATUS_OK :
		       fail("%s; nor has any of its children", why);
}

void family_close(struct family *family)
{
	free(family->members);
	latest_clear(&family->latest);
	by_name_clear(&family->stores);
}
