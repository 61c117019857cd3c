/* SPDX-License-Identifier: MIT */
/*
 * In place of open_memstream(), which in glibc drops what it has no memory for
 * and sets no error. With this one, `is_short` tells after a flush, and
 * fclose() fails. It is all inline, so that the command can share it.
 */
#ifndef LIB_BASE_TEXT_STREAM_H
#define LIB_BASE_TEXT_STREAM_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct text {
	char *bytes; /* terminated; the caller frees it, after an error too */
	size_t length, room;
	bool is_short;
};

/*
 * exit() flushes every stream, also in a forked child, where the text may have
 * been on the stack of a thread that is gone.
 */
struct text_cookie {
	struct text *text;
	pid_t pid;
};

static inline ssize_t text_append(void *arg, const char *more, size_t length)
{
	const struct text_cookie *cookie = arg;
	struct text *text = cookie->text;

	if (cookie->pid != getpid())
		return (ssize_t)length;
	if (!text->is_short && text->length + length >= text->room) {
		size_t room = text->room + text->room / 2 + length + 1;
		char *larger = realloc(text->bytes, room);

		text->is_short = !larger;
		text->bytes = larger ?: text->bytes;
		text->room = room;
	}
	if (text->is_short)
		return 0;
	*(char *)mempcpy(text->bytes + text->length, more, length) = '\0';
	text->length += length;
	return (ssize_t)length;
}

static inline int text_close(void *cookie)
{
	struct text *text = ((struct text_cookie *)cookie)->text;

	/* An empty text has its terminator too. */
	text_append(cookie, "", 0);
	free(cookie);
	return text->is_short ? EOF : 0;
}

/* `text` is up to date after each flush. NULL if there is no memory. */
static inline FILE *text_open(struct text *text)
{
	const cookie_io_functions_t functions = { .write = text_append,
						  .close = text_close };
	struct text_cookie *cookie = malloc(sizeof(*cookie));
	FILE *stream;

	*text = (struct text){ 0 };
	if (!cookie)
		return NULL;
	*cookie = (struct text_cookie){ text, getpid() };
	stream = fopencookie(cookie, "w", functions);
	if (!stream)
		free(cookie);
	return stream;
}

#endif
