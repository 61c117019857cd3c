// SPDX-License-Identifier: MIT
/*
 * Closing callbacks before what they read is gone.
 *
 * Exit handlers and static destructors run in the reverse of their order of
 * registration. So each new callback moves our one handler to the front.
 * dlclose() runs the handlers that were registered with the object's handle.
 *
 * An object that registers a callback in its constructor gets its destructor
 * listed after our handler. But exit() first runs the calling thread's TLS
 * destructors, so on the main thread, which has no other end, we are one too.
 */
#include "lib/base/libc.h"
#include "lib/callback/round.h"
#include "lib/core/hooks.h"

#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* For calls that are under way. Code is unmapped once we return. */
#define EXIT_WAIT_MS 100
#define UNLOAD_WAIT_MS 5000
#define MAX_HANDLES 32
/* libc keeps each of these hooks until it has run. */
#define MAX_HOOKS 1024

/* The Itanium C++ ABI's, in libc. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#pragma GCC visibility push(default)
int __cxa_atexit(void (*handler)(void *), void *arg, void *handle);
void __cxa_finalize(void *handle);
#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier) */

/* A shared object that callbacks lie in. Never freed, but used again. */
struct object {
	struct object *next;
	struct extent extent;
	void *handles[MAX_HANDLES];
	unsigned int n_handles, n_hooks;
	atomic_bool is_torn_down_first; /* before on_unload() can run */
	atomic_bool is_loaded;
};

/* Guards the next two. libc's locks nest inside it. */
static pthread_mutex_t watch_lock = PTHREAD_MUTEX_INITIALIZER;
static struct object *objects;
static unsigned int n_exit_handlers;
static THREAD_LOCAL bool is_moving_handler, holds_lock;
static atomic_bool is_watching, is_exiting;

static void close_and_wait(struct extent extent, bool with_last_call, int ms)
{
	int cancel = forbid_cancel();

	while (!bctr_callbacks_close(extent, with_last_call) && ms--)
		usleep(1000);
	restore_cancel(cancel);
}

/*
 * With no dumper, only the host's own snapshots call them, and it knows when.
 */
static void close_at_exit(void *unused)
{
	if (is_moving_handler) {
		n_exit_handlers--;
		return;
	}
	is_exiting = true;
	if (bctr_callback_listeners)
		close_and_wait((struct extent){ 0, UINTPTR_MAX }, true,
			       EXIT_WAIT_MS);
}

/* Its destructor functions have run by now, unlike those of C++ objects. */
static void on_unload(void *arg)
{
	struct object *object = arg;

	if (!object->is_loaded || is_exiting)
		return;
	close_and_wait(object->extent,
		       bctr_callback_listeners && !object->is_torn_down_first,
		       UNLOAD_WAIT_MS);
	object->is_loaded = false;
}

/*
 * An object's handle is the address of its __dso_handle, a hidden word that
 * points to itself. Any other such word costs a handler that does nothing.
 */
__attribute__((no_sanitize("address", "thread"))) static void
find_handles(struct object *object, uintptr_t start, size_t size)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	void **word = (void **)round_up(start, sizeof(*word));

	for (; (uintptr_t)(word + 1) <= start + size; word++)
		if (*word == word && object->n_handles < MAX_HANDLES)
			object->handles[object->n_handles++] = word;
}

/* For each callback, as it may read what was made since the one before. */
static int hook_unload(struct object *object)
{
	if (object->n_hooks >= MAX_HOOKS) {
		object->is_torn_down_first = true;
		return 0;
	}
	for (size_t i = 0; i < object->n_handles; i++)
		if (__cxa_atexit(on_unload, object, object->handles[i]))
			return -ENOMEM;
	object->n_hooks++;
	object->is_loaded = true;
	return 0;
}

/* The compiler's start-up code has one entry of its own. */
static bool lists_destructors(uintptr_t dynamic)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	for (const ElfW(Dyn) *entry = (void *)dynamic; entry->d_tag; entry++)
		if (entry->d_tag == DT_FINI_ARRAYSZ)
			return entry->d_un.d_val > sizeof(any_function);
	return false;
}

void bctr_callbacks_hook_main_thread(void)
{
	static unsigned int n_hooks;
	void *volatile spare;

	if (gettid() != getpid() || n_hooks == MAX_HOOKS)
		return;
	/* glibc would abort where it has no memory for this. */
	spare = malloc(getpagesize());
	if (!spare)
		return;
	free(spare);
	n_hooks++;
	call_at_thread_exit(close_at_exit, &objects);
}

static int watch_object(const struct dl_phdr_info *info, struct extent extent)
{
	struct object *object = NULL;

	for (struct object *each = objects; each; each = each->next) {
		if (each->extent.start == extent.start && each->is_loaded)
			return hook_unload(each);
		if (each->extent.start == extent.start)
			object = each;
	}
	if (!object) {
		object = calloc(1, sizeof(*object));
		if (!object)
			return -ENOMEM;
		object->next = objects;
		objects = object;
	}
	object->extent = extent;
	object->n_handles = object->n_hooks = 0;
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *part = &info->dlpi_phdr[i];
		uintptr_t start = info->dlpi_addr + part->p_vaddr;

		if (part->p_type == PT_DYNAMIC)
			object->is_torn_down_first = lists_destructors(start);
		if (part->p_type == PT_LOAD && part->p_flags & PF_W)
			find_handles(object, start, part->p_filesz);
	}
	return hook_unload(object);
}

static int visit_object(struct dl_phdr_info *info, size_t size, void *callback)
{
	uintptr_t start = UINTPTR_MAX, end = 0;
	struct extent extent;

	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *part = &info->dlpi_phdr[i];

		if (part->p_type != PT_LOAD)
			continue;
		start = min_size(start, part->p_vaddr);
		end = max_u64(end, part->p_vaddr + part->p_memsz);
	}
	extent = (struct extent){ info->dlpi_addr + start, end - start };
	/* The program is never unloaded. */
	if ((uintptr_t)info->dlpi_phdr == getauxval(AT_PHDR) ||
	    !lies_in(callback, extent))
		return 0;
	return watch_object(info, extent);
}

static int move_handler_to_front(void)
{
	/* The only way to take a handler off the list is to run it. */
	is_moving_handler = true;
	__cxa_finalize(&objects);
	is_moving_handler = false;
	/* musl takes none off. */
	if (n_exit_handlers == MAX_HOOKS)
		return 0;
	if (__cxa_atexit(close_at_exit, NULL, &objects))
		return -ENOMEM;
	n_exit_handlers++;
	return 0;
}

int bctr_callback_watch(const struct callback *callback)
{
	int err;

	is_watching = true;
	pthread_mutex_lock(&watch_lock);
	err = dl_iterate_phdr(visit_object, (void *)callback) ?:
		      move_handler_to_front();
	pthread_mutex_unlock(&watch_lock);
	if (bctr_callback_listeners)
		bctr_callbacks_hook_main_thread();
	return err;
}

/* A child that inherits one of libc's locks from us would hang in exit(). */
static void watch_before_fork(void)
{
	/* Not for ever: its holder may need a lock of the host's fork hooks. */
	const struct timespec limit =
		to_timespec(clock_ns(CLOCK_REALTIME) + NS_PER_S);

	holds_lock = is_watching &&
		     !pthread_mutex_timedlock(&watch_lock, &limit);
}

static void watch_in_parent(void)
{
	if (holds_lock)
		pthread_mutex_unlock(&watch_lock);
}

static void watch_after_fork(void)
{
	watch_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

HOOK_INTO_CORE(.before_fork = watch_before_fork, .in_parent = watch_in_parent,
	       .after_fork = watch_after_fork)
