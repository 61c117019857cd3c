// SPDX-License-Identifier: MIT
#include "tools/stat/stat.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

struct child {
	pid_t pid;
	bool has_dump, has_status, is_command;
	bool was_abrupt; /* by its dump */
	uint64_t start_ms; /* of that dump's process */
	int signal, status;
};

#define note_ending(endings, pid, ...)         \
	((endings)->failed |= notes_add_about( \
		 &(endings)->notes, BCTR_NOTE_ENDING, pid, __VA_ARGS__))

static struct child *find_child(struct endings *endings, pid_t pid)
{
	for (size_t i = endings->n_children; i--;)
		if (endings->children[i].pid == pid)
			return &endings->children[i];
	return NULL;
}

static struct child *add_child(struct endings *endings, pid_t pid)
{
	struct child *children = reallocarray(
		endings->children, endings->n_children + 1, sizeof(*children));

	if (!children) {
		endings->failed = fail("out of memory");
		return NULL;
	}
	endings->children = children;
	children[endings->n_children] = (struct child){ .pid = pid };
	return &children[endings->n_children++];
}

static bool is_our_child(pid_t pid)
{
	siginfo_t unused;

	return pid && !waitid(P_PID, pid, &unused, WEXITED | WNOHANG | WNOWAIT);
}

void endings_add_dump(struct endings *endings, const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	const char *note = bctr_snapshot_find_note(dump, BCTR_NOTE_ENDING);
	uint64_t start_ms = info->time_ms - info->elapsed_ns / NS_PER_MS;
	struct child *child;
	bool is_earlier;

	/* One with no clock speaks for a store, and not for a process. */
	if (!is_exit(dump) || !info->elapsed_ns)
		return;
	child = find_child(endings, info->pid);
	if (!child && is_our_child(info->pid))
		child = add_child(endings, info->pid);
	if (!child) {
		if (note)
			endings->failed |= notes_add(&endings->notes,
						     BCTR_NOTE_ENDING, note);
		return;
	}
	/* Of the programs that one pid ran, the status is the last one's. */
	is_earlier = note && child->has_dump &&
		     (!child->was_abrupt || start_ms < child->start_ms);
	if (is_earlier || child->was_abrupt)
		note_ending(endings, child->pid, "ended by exec");
	if (is_earlier)
		return;
	child->has_dump = true;
	child->was_abrupt = note;
	child->start_ms = start_ms;
}

void endings_add_status(struct endings *endings, const siginfo_t *status,
			bool is_command)
{
	struct child *child = find_child(endings, status->si_pid);

	if (!child || child->has_status)
		child = add_child(endings, status->si_pid);
	if (!child)
		return;
	child->has_status = true;
	child->is_command = is_command;
	*(status->si_code == CLD_EXITED ? &child->status : &child->signal) =
		status->si_status;
}

static void describe(struct endings *endings, const struct child *child)
{
	if (!child->has_dump && !child->is_command)
		return;
	if (child->signal)
		note_ending(endings, child->pid, "ended by signal %d (%s)",
			    child->signal, strsignal(child->signal));
	else if (child->was_abrupt && !child->has_status)
		note_ending(endings, child->pid, "ended by exec");
	else if (child->was_abrupt)
		note_ending(endings, child->pid,
			    "ended by _exit() or exec, with status %d",
			    child->status);
	else if (child->status)
		note_ending(endings, child->pid, "ended with status %d",
			    child->status);
}

void endings_settle(struct endings *endings, bool is_last)
{
	size_t kept = 0;

	for (size_t i = 0; i < endings->n_children; i++)
		if (endings->children[i].has_status || is_last)
			describe(endings, &endings->children[i]);
		else
			endings->children[kept++] = endings->children[i];
	endings->n_children = kept;
}

void endings_clear(struct endings *endings)
{
	notes_clear(&endings->notes);
	free(endings->children);
}
