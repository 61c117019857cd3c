// SPDX-License-Identifier: MIT
/* The list of callbacks. A count of users keeps one in it during a call. */
#include "lib/base/error.h"
#include "lib/callback/round.h"
#include "lib/core/hooks.h"

#include <stdlib.h>

pthread_mutex_t bctr_callback_lock = PTHREAD_MUTEX_INITIALIZER;
struct condition bctr_callback_changed;
struct callback *_Atomic bctr_callbacks;
_Atomic unsigned int bctr_callback_listeners;

static struct callback *_Atomic *last_link = &bctr_callbacks;
static uint64_t last_callback_serial;
static THREAD_LOCAL bool in_callback;

bool bctr_has_callbacks(void)
{
	return bctr_callbacks;
}

bool bctr_in_callback(void)
{
	return in_callback;
}

void bctr_callback_ask(struct callback *callback, bool is_last)
{
	callback->users++;
	pthread_mutex_unlock(&bctr_callback_lock);
	in_callback = true;
	callback->ask(callback, is_last);
	in_callback = false;
	pthread_mutex_lock(&bctr_callback_lock);
	callback->is_stuck = false;
	/* It is 0 already if the call has forked. */
	callback->users -= callback->users > 0;
	if (callback->is_closed)
		bctr_condition_broadcast(&bctr_callback_changed);
}

static bool is_open(const struct callback *callback)
{
	return !callback->is_closed && !callback->is_leaving;
}

static bool is_same_pair(const struct callback *a, const struct callback *b)
{
	return a->function == b->function && a->arg == b->arg;
}

bool bctr_callback_is_open(struct callback *_Atomic *siblings)
{
	bool found = false;

	if (!*siblings)
		return false;
	pthread_mutex_lock(&bctr_callback_lock);
	for (struct callback *each = *siblings; each; each = each->next_sibling)
		found |= !each->is_closed;
	pthread_mutex_unlock(&bctr_callback_lock);
	return found;
}

static void append_callback(struct callback *callback)
{
	*last_link = callback;
	callback->link = last_link;
	last_link = &callback->next;
}

static void discard_callback(struct callback *callback)
{
	struct callback *_Atomic *link = callback->siblings;

	/* A fork may have come before it was linked. */
	while (*link && *link != callback)
		link = &(*link)->next_sibling;
	if (*link)
		*link = callback->next_sibling;
	*callback->link = callback->next;
	if (callback->next)
		callback->next->link = callback->link;
	else
		last_link = callback->link;
	free(callback);
}

static int insert(struct callback *added, bool only_one)
{
	struct callback *_Atomic *link = added->siblings;

	for (struct callback *old; (old = *link);) {
		if (is_open(old) && is_same_pair(old, added))
			return -EALREADY;
		if (is_open(old) && only_one)
			return -EEXIST;
		/* Its code was unloaded, so no one will remove it. */
		if (old->is_closed && !old->is_leaving && !old->users)
			discard_callback(old);
		else
			link = &old->next_sibling;
	}
	added->serial = ++last_callback_serial;
	append_callback(added);
	*link = added;
	return 0;
}

int bctr_callback_add(const struct callback *model, bool only_one)
{
	struct callback *added = malloc(sizeof(*added));
	int err = added ? bctr_callback_watch(model) : -ENOMEM;

	if (err) {
		free(added);
		return bctr_fail_memory("a callback");
	}
	*added = *model;
	pthread_mutex_lock(&bctr_callback_lock);
	err = insert(added, only_one);
	pthread_mutex_unlock(&bctr_callback_lock);
	if (err)
		free(added);
	else
		run_hooks(needs_sampling);
	return err;
}

/* Older siblings are asked first, as in any round. */
static void retire_callback(struct callback *callback, bool with_last_call)
{
	callback->is_leaving = true;
	callback->remover = pthread_self();
	for (struct callback *each = *callback->siblings;
	     each && with_last_call && !callback->is_closed;
	     each = each == callback ? NULL : each->next_sibling)
		if (!each->is_closed && !each->is_stuck)
			bctr_callback_ask(each, true);
	callback->is_closed = true;
	while (callback->users)
		bctr_condition_wait(&bctr_callback_changed, &bctr_callback_lock,
				    0);
}

int bctr_callbacks_remove(const struct callback *like, bool with_last_call)
{
	struct callback *_Atomic *head = like->siblings ?: &bctr_callbacks;
	int cancel = forbid_cancel(), n = 0;

	pthread_mutex_lock(&bctr_callback_lock);
	for (struct callback *each = *head, *next; each; each = next) {
		bool matches = like->siblings || is_same_pair(each, like);

		/* Another thread has it, and we promise as much as that one. */
		if (matches && each->is_leaving) {
			bctr_condition_wait(&bctr_callback_changed,
					    &bctr_callback_lock, 0);
			next = *head;
			continue;
		}
		if (matches)
			retire_callback(each, with_last_call);
		next = like->siblings ? each->next_sibling : each->next;
		if (matches)
			discard_callback(each);
		n += matches;
		bctr_condition_broadcast(&bctr_callback_changed);
	}
	pthread_mutex_unlock(&bctr_callback_lock);
	restore_cancel(cancel);
	return n;
}

static void callbacks_after_fork(void)
{
	bctr_callback_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	bctr_callback_changed = (struct condition){ 0 };
	for (last_link = &bctr_callbacks; *last_link;) {
		struct callback *each = *last_link;

		append_callback(each);
		each->users = 0;
		each->is_stuck = false;
		/* The child lacks the thread that would have closed it. */
		if (each->is_leaving &&
		    !pthread_equal(each->remover, pthread_self())) {
			each->is_closed = true;
			each->is_leaving = false;
		}
	}
}

HOOK_INTO_CORE(.after_fork = callbacks_after_fork)
