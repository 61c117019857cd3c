// SPDX-License-Identifier: MIT
/* Attaching threads, and the spare blocks that later threads reuse. */
#include "lib/core/thread.h"
#include "lib/base/error.h"
#include "lib/base/libc.h"
#include "lib/base/pages.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/dead.h"
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/core/root.h"
#include "lib/core/view.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* glibc allocates when a thread first sets a later one. */
#define KEYS_WITHOUT_MALLOC 32

struct thread *_Atomic bctr_threads;
static _Atomic size_t n_attached, n_exiting;
static _Atomic uint64_t last_serial;

/*
 * Guards the next four, and additions to bctr_threads. Taken with signals
 * blocked. It nests inside bctr_fold_lock, and bctr_room_lock nests inside it.
 */
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *spare_with_block, *spare_without_block;
static size_t n_spare_blocks;
static struct arena thread_arena;

static pthread_key_t exit_key;
static bool have_exit_key;

struct thread *bctr_this_thread(void)
{
	return header_of(bctr_tls_base_)->owner;
}

size_t bctr_threads_attached(void)
{
	return load_relaxed(&n_attached);
}

size_t bctr_threads_exiting(void)
{
	return load_relaxed(&n_exiting);
}

/* Expects spare_lock. */
static struct thread *new_record(void)
{
	struct thread *thread =
		bctr_arena_alloc(&thread_arena, sizeof(*thread));

	if (thread) {
		thread->next = load_relaxed(&bctr_threads);
		/* Publishes the link. Pairs with newest_thread(). */
		atomic_store(&bctr_threads, thread);
	}
	return thread;
}

static struct thread *take_spare(void)
{
	struct thread *thread;

	pthread_mutex_lock(&spare_lock);
	if (spare_with_block) {
		thread = spare_with_block;
		spare_with_block = thread->link;
		n_spare_blocks--;
	} else if (spare_without_block) {
		thread = spare_without_block;
		spare_without_block = thread->link;
	} else {
		thread = new_record();
	}
	pthread_mutex_unlock(&spare_lock);
	return thread;
}

/* Keeps its block for a later thread, unless enough of those are spare. */
static void put_spare(struct thread *thread, bool keep_block)
{
	struct thread **list;

	pthread_mutex_lock(&spare_lock);
	keep_block = keep_block && n_spare_blocks < FOLD_BATCH;
	list = keep_block ? &spare_with_block : &spare_without_block;
	pthread_mutex_lock(&bctr_room_lock);
	bctr_room_close(&thread->room, keep_block);
	pthread_mutex_unlock(&bctr_room_lock);
	n_spare_blocks += keep_block;
	thread->link = *list;
	*list = thread;
	pthread_mutex_unlock(&spare_lock);
}

static bool open_block(struct thread *thread, bool excluded,
		       const char *hosts_name)
{
	struct store_room *about = &thread->room.about;
	bool is_open;

	thread->excluded = excluded;
	thread->is_hosts = hosts_name;
	store_relaxed(&thread->tid, hosts_name ? 0 : gettid());
	thread->serial = atomic_fetch_add(&last_serial, 1) + 1;
	pthread_mutex_lock(&bctr_room_lock);
	about->role = ROOM_BLOCK;
	about->start = sizeof(struct block_header);
	about->tid = thread->tid;
	about->serial = thread->serial;
	if (hosts_name)
		strncpy(about->name, hosts_name, sizeof(about->name) - 1);
	else
		prctl(PR_GET_NAME, about->name);
	memcpy(thread->last_name, about->name, THREAD_NAME_SIZE);
	is_open = bctr_room_open(&thread->room);
	about->is_excluded = excluded;
	about->folded_in = is_open ? NOT_FOLDED : 0;
	bctr_room_show(&thread->room);
	pthread_mutex_unlock(&bctr_room_lock);
	return is_open;
}

static struct thread *take_record_with_block(bool excluded,
					     const char *hosts_name)
{
	struct thread *thread = bctr_blocks_reach(1) ? take_spare() : NULL;

	if (!thread)
		return NULL;
	if (!open_block(thread, excluded, hosts_name)) {
		put_spare(thread, false);
		return NULL;
	}
	thread->base = base_of(&thread->room);
	bctr_block_begin(thread->base, thread);
	return thread;
}

static void watch_exit(void)
{
	if (have_exit_key && !pthread_getspecific(exit_key))
		pthread_setspecific(exit_key, &exit_key);
}

struct thread *bctr_record_open(bool excluded, const char *hosts_name)
{
	struct thread *thread;

	bctr_fold(bctr_threads_exiting() && bctr_rooms_are_dear() ?
			  FOLD_NOW :
			  FOLD_IF_DUE);
	thread = take_record_with_block(excluded, hosts_name);
	if (!thread) {
		bctr_fold(FOLD_NOW);
		thread = take_record_with_block(excluded, hosts_name);
	}
	if (!thread)
		return NULL;
	store_relaxed(&thread->exiting, false);
	atomic_fetch_add(&n_attached, 1);
	/*
	 * Publishes the record and its cleared block. Pairs with view_counts(),
	 * collect_unlisted() and bctr_cover_open().
	 */
	store_release(&thread->folded_in, NOT_FOLDED);
	return thread;
}

void bctr_record_end(struct thread *thread)
{
	atomic_fetch_add(&n_exiting, 1);
	/* Publishes the name. Pairs with survey_view(), collect_unlisted(). */
	store_release(&thread->exiting, true);
}

/* Expects blocked signals: a handler that counts would attach a second time. */
static int attach_new(bool excluded)
{
	struct thread *thread;

	/*
	 * A child of vfork() or _Fork() would put its tid in others' records.
	 */
	if (getpid() != bctr_process.pid)
		return bctr_fail(
			ECHILD,
			"this process began without fork()'s hooks, so it cannot attach");
	thread = bctr_record_open(excluded, NULL);
	if (!thread)
		return bctr_fail_memory("another thread's block");
	bctr_tls_base_ = thread->base;
	/* Without the key, a census finds the thread once it has ended. */
	if (exit_key < KEYS_WITHOUT_MALLOC)
		watch_exit();
	run_hooks(attach, thread);
	return 0;
}

int bctr_attach(bool excluded)
{
	int saved_errno = errno;
	sigset_t saved;
	int err = 0;

	bctr_first_use();
	block_signals(&saved);
	if (!bctr_this_thread())
		err = attach_new(excluded);
	restore_signals(&saved);
	errno = saved_errno;
	return err;
}

int bctr_thread_attach(void)
{
	int err = bctr_this_thread() ? 0 : bctr_attach(false);

	if (!err && exit_key >= KEYS_WITHOUT_MALLOC)
		watch_exit();
	return err;
}

int bctr_thread_attach_with(const struct bctr_thread_options *given)
{
	struct bctr_thread_options options;
	bool excluded;
	int err;

	err = bctr_read_sized(&options, given, reserved, "thread options") ?:
		      bctr_check_flags(options.flags, BCTR_THREAD_EXCLUDED,
				       options.reserved, "thread options");
	if (err)
		return err;
	excluded = options.flags & BCTR_THREAD_EXCLUDED;
	err = bctr_attach(excluded);
	if (!err && bctr_this_thread()->excluded != excluded)
		return bctr_fail(EBUSY,
				 "this thread is already attached, and is %s",
				 excluded ? "in the totals" : "excluded");
	return err;
}

/* The argument can be that of an earlier thread on the same stack. */
static void on_thread_exit(void *unused)
{
	struct thread *thread = bctr_this_thread();

	run_hooks(thread_exit);
	if (!thread || load_relaxed(&thread->exiting))
		return;
	prctl(PR_GET_NAME, thread->last_name);
	bctr_dead_expect(thread);
	bctr_record_end(thread);
}

void bctr_threads_load(void)
{
	have_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
}

bool bctr_thread_is_gone(pid_t tid)
{
	if (!kernel_lacks_thread(bctr_process.pid, tid))
		return false;
	/*
	 * Orders the answer before the reads of its last counts. Pairs with
	 * the full barrier in the kernel's exit_mm, before the tid goes.
	 */
	atomic_thread_fence(memory_order_acquire);
	return true;
}

void bctr_read_thread_name(pid_t pid, pid_t tid,
			   char name[THREAD_NAME_SIZE + 1])
{
	int cancel = forbid_cancel();
	char path[48];
	int fd;

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/task/%d/comm", pid, tid);
	else
		snprintf(path, sizeof(path), "/proc/self/task/%d/comm", tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		ssize_t length = read(fd, name, THREAD_NAME_SIZE);

		if (length > 0)
			name[length - 1] = '\0';
		close(fd);
	}
	restore_cancel(cancel);
}

void bctr_threads_recycle(struct thread *folded)
{
	while (folded) {
		struct thread *thread = folded;

		folded = thread->link;
		atomic_fetch_sub(&n_attached, 1);
		atomic_fetch_sub(&n_exiting, load_relaxed(&thread->exiting));
		run_hooks(recycle, thread);
		put_spare(thread, !thread->block_is_worn);
	}
}

/* In a store, a child's header is still its parent's, who may be long gone. */
static THREAD_LOCAL uint64_t poll_word_at_fork;

void bctr_threads_before_fork(void)
{
	poll_word_at_fork = header_of(bctr_tls_base_)->poll_word;
}

/* Other threads may have been anywhere, so the lists are built anew. */
void bctr_threads_after_fork(void)
{
	struct thread *self = NULL;
	size_t n_hosts = 0;

	spare_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	spare_with_block = spare_without_block = NULL;
	n_spare_blocks = 0;
	thread_arena = (struct arena){ 0 };
	for_each_thread(thread) {
		if (thread->room.start &&
		    base_of(&thread->room) == bctr_tls_base_) {
			self = thread;
			continue;
		}
		if (thread->is_hosts && thread->folded_in == NOT_FOLDED &&
		    !thread->exiting) {
			n_hosts++;
			continue;
		}
		thread->is_hosts = false;
		thread->room.about.folded_in = 0;
		store_relaxed(&thread->folded_in, 0);
		thread->link = spare_with_block;
		spare_with_block = thread;
		n_spare_blocks++;
	}
	store_relaxed(&n_attached, n_hosts + (self != NULL));
	store_relaxed(&n_exiting, self && load_relaxed(&self->exiting));
	if (self)
		self->tid = self->room.about.tid = gettid();
	bctr_blocks_after_fork();
	if (self)
		header_of(self->base)->poll_word = poll_word_at_fork;
}
