/* SPDX-License-Identifier: MIT */
/*
 * The host's callbacks, of gauges and of labels: when they may be called, and
 * by whom. No lock of ours is held during a call.
 */
#ifndef LIB_CALLBACK_CALLBACK_H
#define LIB_CALLBACK_CALLBACK_H

#include "lib/base/util.h"

typedef void (*any_function)(void);

enum callback_kind {
	CALLBACK_LABELS,
	CALLBACK_GAUGE
};

struct callback {
	/*
	 * Calls the host, and keeps the answer. After the last there is none.
	 */
	void (*ask)(struct callback *callback, bool is_last);
	any_function function;
	void *arg;
	void *subject; /* the gauge or the family */
	struct callback *_Atomic *siblings; /* the subject's list of them */
	enum callback_kind kind;
	_Atomic uint64_t progress; /* an `ask` that calls often bumps it */

	/* Under bctr_callback_lock. One store changes each list, for fork. */
	struct callback *_Atomic next, *_Atomic next_sibling;
	struct callback *_Atomic *link; /* that points to it */
	uint64_t serial;
	unsigned int users;
	bool is_closed; /* to new calls */
	bool is_stuck; /* a call has outlasted our patience, and goes on */
	bool is_leaving;
	pthread_t remover; /* if it is leaving */
};

/* How many dumpers run. With none, no one wants a last call. */
extern _Atomic unsigned int bctr_callback_listeners;

/*
 * Adds a copy of `model`. Returns a bare -EALREADY if the subject has the same
 * function and argument, and -EEXIST if it has another and wants `only_one`.
 */
int bctr_callback_add(const struct callback *model, bool only_one);

/*
 * Removes those of a subject, or else all with this function and argument, and
 * waits for calls under way. Returns how many there were.
 */
int bctr_callbacks_remove(const struct callback *like, bool with_last_call);

/* On the main thread: has its exit() make the last calls before all else. */
void bctr_callbacks_hook_main_thread(void);

bool bctr_callback_is_open(struct callback *_Atomic *siblings);
bool bctr_has_callbacks(void);
bool bctr_in_callback(void);

/*
 * Both ask each callback once, and return whether all have answered. The second
 * has a thread do so, and leaves it behind in a callback that is stuck.
 */
bool bctr_callbacks_ask(void);
bool bctr_callbacks_ask_safely(void);

/* As the first, for one kind. */
bool bctr_callbacks_ask_only(enum callback_kind kind);

/* The start of every thread of ours, which is born with all signals blocked. */
#define OWN_THREAD_PREFIX "benchctr-"
void bctr_own_thread_begin(const char *name, pid_t maker);
int bctr_own_thread_create(pthread_t *thread, void *(*start)(void *),
			   void *arg);

#endif
