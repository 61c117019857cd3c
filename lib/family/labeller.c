// SPDX-License-Identifier: MIT
/*
 * Label callbacks. A family outlives those who registered it, and may have
 * several at a time. The lock is dropped round each call, which may take the
 * host's locks; a count of users keeps the labeller in its lists meanwhile.
 */
#include "lib/base/error.h"
#include "lib/core/hooks.h"
#include "lib/family/label.h"

#include <stdlib.h>
#include <string.h>

/* One store changes each list, for fork. */
struct labeller {
	struct labeller *_Atomic next; /* of all, the newest first */
	struct labeller *_Atomic next_in_family;
	struct family *family;
	bctr_label_fn label;
	void *arg;
	unsigned int users;
	bool leaving; /* a release has it, and will free it */
	bool closed; /* to new calls */
	pthread_t releaser; /* if it is leaving */
	struct labeller *next_leaving;
};

/* Guards the lists and the labellers. Nothing nests inside it. */
static pthread_mutex_t labeller_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t labeller_changed = PTHREAD_COND_INITIALIZER;
static struct labeller *_Atomic labellers;

static THREAD_LOCAL bool in_callback;

bool bctr_in_labeller(void)
{
	return in_callback;
}

int bctr_add_labeller(struct family *family, bctr_label_fn label, void *arg)
{
	struct labeller *_Atomic *link = &family->labellers;
	struct labeller *added, *old;

	if (!label)
		return 0;
	added = malloc(sizeof(*added));
	if (!added)
		return bctr_fail_memory("a label callback");
	pthread_mutex_lock(&labeller_lock);
	for (; (old = *link); link = &old->next_in_family)
		if (old->label == label && old->arg == arg && !old->leaving &&
		    !old->closed)
			break;
	if (!old) {
		*added = (struct labeller){ .next = labellers,
					    .family = family,
					    .label = label,
					    .arg = arg };
		labellers = added;
		*link = added;
	}
	pthread_mutex_unlock(&labeller_lock);
	if (old)
		free(added);
	return 0;
}

static bool ask(const struct labeller *labeller, bctr_id id,
		char answer[LABEL_SIZE])
{
	const char *text;
	size_t length;

	answer[0] = '\0';
	in_callback = true;
	text = labeller->label(bctr_cell_key(id), answer, LABEL_SIZE,
			       labeller->arg);
	in_callback = false;
	if (!text)
		return false;
	answer[BCTR_MAX_NAME] = '\0';
	length = strnlen(text, BCTR_MAX_NAME);
	memmove(answer, text, length);
	answer[length] = '\0';
	return length;
}

/* From the oldest to `last`, or to the newest if that is NULL. */
static bool ask_in_turn(bctr_id id, const struct labeller *last,
			char answer[LABEL_SIZE])
{
	bool found = false;

	pthread_mutex_lock(&labeller_lock);
	for (struct labeller *each = bctr_counter(id)->family->labellers;
	     each && !found;
	     each = each == last ? NULL : each->next_in_family) {
		if (each->closed)
			continue;
		each->users++;
		pthread_mutex_unlock(&labeller_lock);
		found = ask(each, id, answer);
		pthread_mutex_lock(&labeller_lock);
		if (each->users && --each->users == 0 && each->closed)
			pthread_cond_broadcast(&labeller_changed);
	}
	pthread_mutex_unlock(&labeller_lock);
	return found;
}

bool bctr_ask_labellers(bctr_id id, char answer[LABEL_SIZE])
{
	return ask_in_turn(id, NULL, answer);
}

static int label_what_has_counted(const struct labeller *labeller)
{
	const struct family *family = labeller->family;
	char answer[LABEL_SIZE];
	int err = 0;

	for (bctr_id id = family->first; id < family->first + family->n; id++) {
		struct counter *cell = bctr_counter(id);

		if (!cell->label &&
		    (cell->has_counted || cell->static_count ||
		     bctr_read(id)) &&
		    ask_in_turn(id, labeller, answer))
			err = bctr_label_cell(id, answer) ?: err;
	}
	return err;
}

/* Expects labeller_lock, and drops it while it waits. */
static void unlink_when_unused(struct labeller *labeller)
{
	struct labeller *_Atomic *link = &labeller->family->labellers;

	labeller->closed = true;
	while (labeller->users)
		pthread_cond_wait(&labeller_changed, &labeller_lock);
	/* A fork may have come before it was linked. */
	while (*link && *link != labeller)
		link = &(*link)->next_in_family;
	if (*link)
		*link = labeller->next_in_family;
}

/*
 * Expects labeller_lock. What it claims stays on the list of all, where another
 * release of the pair, or a forked child, must find it.
 */
static struct labeller *claim(bctr_label_fn label, void *arg)
{
	struct labeller *claimed = NULL;

	for (struct labeller *each = labellers; each; each = each->next) {
		if (each->label != label || each->arg != arg || each->leaving)
			continue;
		each->releaser = pthread_self();
		each->leaving = true;
		each->next_leaving = claimed;
		claimed = each;
	}
	return claimed;
}

static bool claimed_by_this_thread(const struct labeller *labeller)
{
	return labeller->leaving &&
	       pthread_equal(labeller->releaser, pthread_self());
}

/* Expects labeller_lock. */
static void drop_claimed(void)
{
	struct labeller *_Atomic *link = &labellers;

	for (struct labeller *each; (each = *link);) {
		if (claimed_by_this_thread(each))
			*link = each->next;
		else
			link = &each->next;
	}
	pthread_cond_broadcast(&labeller_changed);
}

/* Expects labeller_lock. */
static bool is_leaving(bctr_label_fn label, void *arg)
{
	for (struct labeller *each = labellers; each; each = each->next)
		if (each->label == label && each->arg == arg && each->leaving)
			return true;
	return false;
}

int bctr_label_release(bctr_label_fn label, void *arg)
{
	struct labeller *claimed;
	int cancel, err = 0;

	if (!label)
		return bctr_fail_null("the label callback");
	if (in_callback)
		return bctr_fail(EDEADLK,
				 "a label callback cannot release one");
	cancel = forbid_cancel();
	pthread_mutex_lock(&labeller_lock);
	claimed = claim(label, arg);
	for (struct labeller *each = claimed; each; each = each->next_leaving) {
		pthread_mutex_unlock(&labeller_lock);
		err = label_what_has_counted(each) ?: err;
		pthread_mutex_lock(&labeller_lock);
		unlink_when_unused(each);
	}
	drop_claimed();
	while (is_leaving(label, arg))
		pthread_cond_wait(&labeller_changed, &labeller_lock);
	pthread_mutex_unlock(&labeller_lock);
	while (claimed) {
		struct labeller *each = claimed;

		claimed = each->next_leaving;
		free(each);
	}
	restore_cancel(cancel);
	return err;
}

static void after_fork(void)
{
	labeller_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	labeller_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	for (struct labeller *each = labellers; each; each = each->next) {
		each->users = 0;
		/* The child lacks the thread that would have closed it. */
		if (each->leaving && !claimed_by_this_thread(each)) {
			each->closed = true;
			each->leaving = false;
		}
	}
}

HOOK_INTO_CORE(.after_fork = after_fork)
