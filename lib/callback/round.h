/* SPDX-License-Identifier: MIT */
/* What the files of this folder share. */
#ifndef LIB_CALLBACK_ROUND_H
#define LIB_CALLBACK_ROUND_H

#include "lib/base/futex.h"
#include "lib/callback/callback.h"

/* Guards the lists, and the rounds. free() nests inside it. */
extern pthread_mutex_t bctr_callback_lock;
extern struct condition bctr_callback_changed;
extern struct callback *_Atomic bctr_callbacks;

/* Expects the lock, and drops it for the call. */
void bctr_callback_ask(struct callback *callback, bool is_last);

/* The addresses of a loaded object. */
struct extent {
	uintptr_t start, size;
};

static inline bool lies_in(const struct callback *callback,
			   struct extent extent)
{
	return (uintptr_t)callback->function - extent.start < extent.size ||
	       (uintptr_t)callback->arg - extent.start < extent.size;
}

/* Closes those that lie in the extent. Returns whether none is still in use. */
bool bctr_callbacks_close(struct extent extent, bool with_last_call);

/* Has it closed at exit, and when its code or argument is unloaded. */
int bctr_callback_watch(const struct callback *callback);

#endif
