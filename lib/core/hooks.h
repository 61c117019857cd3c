/* SPDX-License-Identifier: MIT */
/*
 * How upper layers take part in the life of threads and of the process. The
 * core names none of them, so a static link takes only those that are used.
 */
#ifndef LIB_CORE_HOOKS_H
#define LIB_CORE_HOOKS_H

#include <stdbool.h>
#include <stdint.h>

struct thread;

/* Any may be NULL. Layers are called in no order, and must not need one. */
struct hooks {
	/*
	 * At the first use, before anyone else sees it. It must not call
	 * malloc.
	 */
	void (*configure)(bool from_environment);
	/* After that. Others, and this thread too, may be using the library. */
	void (*started)(bool from_environment);

	/*
	 * On a thread that has just got its block. As safe as a signal handler.
	 */
	void (*attach)(struct thread *thread);
	/* On a thread that is ending. It may still count afterwards. */
	void (*thread_exit)(void);
	/*
	 * With a list of ended threads, before their generation is published.
	 */
	void (*fold)(struct thread *dead, uint64_t generation);
	/* For each of them, once no reader can see it. */
	void (*recycle)(struct thread *thread);

	/*
	 * There is now a callback or an event, which only a thread can sample.
	 */
	void (*needs_sampling)(void);

	/* Round a fork, in the parent. They must not wait for long. */
	void (*before_fork)(void);
	void (*in_parent)(void);
	/* In a child, once the core is whole. It must not call malloc. */
	void (*after_fork)(void);

	struct hooks *next;
};

extern struct hooks *_Atomic bctr_hooks;

void bctr_add_hooks(struct hooks *hooks);

/* Numbered, as the two-file form has them all in one file. */
#define JOINED(name, number) name##number
#define NUMBERED(name, number) JOINED(name, number)

/* Adds them at load, before the host's own constructors run. */
#define HOOK_INTO_CORE(...)                                     \
	__attribute__((constructor(101))) static void NUMBERED( \
		hook_into_core, __COUNTER__)(void)              \
	{                                                       \
		static struct hooks hooks = { __VA_ARGS__ };    \
                                                                \
		bctr_add_hooks(&hooks);                         \
	}

#define run_hooks(name, ...)                                                   \
	for (struct hooks *hooks_ = bctr_hooks; hooks_; hooks_ = hooks_->next) \
		if (hooks_->name)                                              \
	hooks_->name(__VA_ARGS__)

#endif
