/* SPDX-License-Identifier: MIT */
/* Untidy programs. The first argument picks one, which gets the second. */
#ifndef TESTS_HOSTS_HOST_H
#define TESTS_HOSTS_HOST_H

#include <benchctr/benchctr.h>

struct scene {
	const char *name;
	int (*play)(const char *argument);
	struct scene *next;
};

extern struct scene *scenes;

#define SCENE(name)                                                \
	static int name(const char *argument);                     \
	__attribute__((constructor)) static void list_##name(void) \
	{                                                          \
		static struct scene scene = { #name, name, NULL }; \
                                                                   \
		scene.next = scenes;                               \
		scenes = &scene;                                   \
	}                                                          \
	static int name(const char *argument)

#endif
