/* SPDX-License-Identifier: MIT */
/*
 * Out of memory, json-c leaves out what it has parsed or follows a NULL, and
 * muparser aborts. These make a plain failure of that.
 */
#ifndef TOOLS_COMMON_SHORTAGE_H
#define TOOLS_COMMON_SHORTAGE_H

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

void catch_shortage(void);

/*
 * After a call that began with errno at 0, and took up to `size` bytes at once.
 * errno alone is no proof, as malloc() sets it when it finds another way too.
 */
static inline bool ran_out_of_memory(size_t size)
{
	void *volatile room;
	bool ran_out;

	if (errno != ENOMEM)
		return false;
	room = malloc(size + ((size_t)1 << 20));
	ran_out = !room;
	free(room);
	return ran_out;
}

#endif
