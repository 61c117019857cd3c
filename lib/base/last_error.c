// SPDX-License-Identifier: MIT
/*
 * Where each thread's sentence is kept. Not in static TLS, of which dlopen()ed
 * libraries share very little, and not from malloc, inside which we may be. A
 * thread claims a buffer at its first error, and keeps it until it is gone.
 */
#include "lib/base/error.h"
#include "lib/base/libc.h"
#include "lib/base/pages.h"
#include "lib/base/utf8.h"
#include "lib/base/util.h"

#include <benchctr/common.h>
#include <string.h>
#include <unistd.h>

/* So that a lack of memory can be explained. */
#define N_STATIC 16
/* How many owners are asked whether they still live, before the list grows. */
#define N_ASKED 8

struct buffer {
	_Atomic pid_t owner;
	struct buffer *next;
	char text[ERROR_TEXT_SIZE];
};

static struct buffer *_Atomic buffers, *_Atomic next_to_ask;
static THREAD_LOCAL struct buffer *own;
static THREAD_LOCAL bool lacks_buffer;

static struct buffer *inherit_buffer(pid_t tid)
{
	for (int i = 0; i < N_ASKED; i++) {
		/*
		 * Before the buffer is read. Pairs with itself, and with
		 * add_buffer().
		 */
		struct buffer *buffer = load_acquire(&next_to_ask) ?:
						load_acquire(&buffers);
		pid_t owner = buffer ? load_relaxed(&buffer->owner) : 0;

		if (!buffer)
			break;
		store_release(&next_to_ask, buffer->next);
		if (kernel_lacks_thread(getpid(), owner) &&
		    atomic_compare_exchange_strong(&buffer->owner, &owner, tid))
			return buffer;
	}
	return NULL;
}

static struct buffer *add_buffer(pid_t tid)
{
	static struct buffer first[N_STATIC];
	static struct shared_arena arena;
	static _Atomic size_t n_made;
	size_t index = atomic_fetch_add(&n_made, 1);
	struct buffer *buffer =
		index < N_STATIC ?
			&first[index] :
			bctr_shared_arena_alloc(&arena, sizeof(*buffer));

	if (!buffer)
		return NULL;
	store_relaxed(&buffer->owner, tid);
	buffer->next = load_relaxed(&buffers);
	/* Publishes the link. Pairs with inherit_buffer(). */
	tsan_release(&buffers);
	while (!atomic_compare_exchange_weak(&buffers, &buffer->next, buffer))
		;
	return buffer;
}

const char *bctr_last_error(void)
{
	if (own && own->text[0])
		return own->text;
	return !own && lacks_buffer ? "no memory to say why" : "no error";
}

void bctr_set_error(const char *text)
{
	size_t length = text ? strnlen(text, ERROR_TEXT_SIZE - 1) : 0;
	int saved_errno = errno;

	own = own ?: inherit_buffer(gettid()) ?: add_buffer(gettid());
	errno = saved_errno;
	lacks_buffer = !own;
	if (!own)
		return;
	tsan_acquire(own);
	memmove(own->text, text ?: "", length);
	own->text[length] = '\0';
	/* It may quote bad input, or have been cut inside a character. */
	make_printable(own->text);
	tsan_release(own);
}

void bctr_error_after_fork(void)
{
	if (own)
		store_relaxed(&own->owner, gettid());
}
