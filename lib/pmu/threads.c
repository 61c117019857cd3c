// SPDX-License-Identifier: MIT
#include "lib/pmu/threads.h"
#include "lib/base/libc.h"
#include "lib/base/pages.h"
#include "lib/core/thread.h"
#include "lib/pmu/group.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#define OWN_NAME "benchctr"

/* Longer than clone() takes between inheriting events and being listed. */
#define CLONE_NS 200000
#define NEWCOMER_NS (10 * NS_PER_MS)

/* Never freed, so the list is walked without a lock. */
struct own_thread {
	_Atomic pid_t tid;
	struct own_thread *next;
};

static struct own_thread *_Atomic own_threads;
static struct arena own_thread_arena;

void bctr_thread_list_free(struct thread_list *list)
{
	bctr_unmap(list->tids, list->room * sizeof(pid_t));
	*list = (struct thread_list){ 0 };
}

static int append_tid(struct thread_list *list, pid_t tid)
{
	if (list->n == list->room) {
		struct thread_list grown = { .n = list->n,
					     .room = 2 * list->n + 1024 };

		grown.tids = bctr_map(grown.room * sizeof(pid_t));
		if (!grown.tids)
			return -ENOMEM;
		if (list->n)
			memcpy(grown.tids, list->tids, list->n * sizeof(pid_t));
		bctr_thread_list_free(list);
		*list = grown;
	}
	list->tids[list->n++] = tid;
	return 0;
}

static bool has(const struct thread_list *list, pid_t tid)
{
	for (size_t i = 0; i < list->n; i++)
		if (list->tids[i] == tid)
			return true;
	return false;
}

int bctr_thread_list_take(struct thread_list *list)
{
	int fd = syscall(SYS_openat, AT_FDCWD, "/proc/self/task",
			 O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	_Alignas(struct dirent) char bytes[2048];
	const struct dirent *entry;
	ssize_t length = 0;
	int err = 0;

	*list = (struct thread_list){ 0 };
	if (fd < 0)
		return lacks_descriptors(-errno) ? -errno : -ENO_LIST;
	while (!err && (length = read_entries(fd, bytes, sizeof(bytes))) > 0)
		for (ssize_t at = 0; !err && at < length;
		     at += entry->d_reclen) {
			entry = (const void *)(bytes + at);
			if (entry->d_name[0] != '.')
				err = append_tid(list, strtol(entry->d_name,
							      NULL, 10));
		}
	/* These two say that the host has closed it already. */
	if (length >= 0 || (errno != EBADF && errno != ENOTDIR))
		syscall(SYS_close, fd);
	/* The /proc of another pid namespace has other numbers. */
	return err ?: length < 0 || !has(list, gettid()) ? -ENO_LIST : 0;
}

static bool newcomers_end(const struct thread_list *list, uint64_t deadline_ns)
{
	struct thread_list now;
	bool ended = !bctr_thread_list_take(&now);

	for (size_t i = 0; ended && i < now.n; i++)
		while (ended && !has(list, now.tids[i]) &&
		       !bctr_thread_is_gone(now.tids[i])) {
			pause_for(CLONE_NS);
			ended = clock_ns(CLOCK_MONOTONIC) < deadline_ns;
		}
	bctr_thread_list_free(&now);
	return ended;
}

bool bctr_thread_list_holds(const struct thread_list *list)
{
	uint64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + NEWCOMER_NS;
	bool holds = true;

	if (list->n > 1)
		pause_for(CLONE_NS);
	/* Twice, as one list can miss a thread. */
	for (int i = 0; holds && i < 2; i++)
		holds = newcomers_end(list, deadline_ns);
	return holds;
}

bool bctr_own_threads_join(void)
{
	struct own_thread *own = own_threads;

	prctl(PR_SET_NAME, OWN_NAME);
	while (own && !bctr_thread_is_gone(own->tid))
		own = own->next;
	if (!own) {
		own = bctr_arena_alloc(&own_thread_arena, sizeof(*own));
		if (!own)
			return false;
		own->next = own_threads;
		own_threads = own;
	}
	own->tid = gettid();
	return true;
}

bool bctr_is_own_thread(pid_t tid)
{
	char name[THREAD_NAME_SIZE + 1] = OWN_NAME;
	struct own_thread *own = own_threads;

	while (own && own->tid != tid)
		own = own->next;
	if (!own)
		return false;
	/* Ours may have ended, and left its tid to a thread of the host's. */
	bctr_read_thread_name(0, tid, name);
	return !strncmp(name, OWN_NAME, strlen(OWN_NAME));
}

void bctr_own_threads_after_fork(void)
{
	own_threads = NULL;
	own_thread_arena = (struct arena){ 0 };
}
