// SPDX-License-Identifier: MIT
/* The child's side: the checks round each call, and the notes. */
#include "tests/torture/faults/scenario.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct outcome *outcome;
static FILE *stream;
static char written[1 << 16];

void give_up(const char *file, int line, const char *what)
{
	injection->armed = false;
	fprintf(stderr, "%s:%d: not so: %s (last error: %s)\n", file, line,
		what, bctr_last_error());
	_exit(EXIT_FAILURE);
}

void begin_step(void)
{
	bctr_set_error("");
	injection->armed = !injection->error;
}

bool end_step(int result, const char *file, int line)
{
	sigset_t blocked;
	int cancel;

	injection->armed = false;
	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &cancel);
	if (!sigisemptyset(&blocked) || cancel != PTHREAD_CANCEL_ENABLE)
		give_up(file, line, "signals and cancels are as they were");
	if (result >= 0)
		return false;
	if (!injection->error)
		give_up(file, line, "it succeeds without a fault");
	if (!strcmp(bctr_last_error(), "no error"))
		give_up(file, line, "a sentence explains the error");
	if (injection->error == ENOMEM && result != -ENOMEM)
		give_up(file, line, "a lack of memory is reported as that");
	return true;
}

void note(const char *format, ...)
{
	size_t room = sizeof(outcome->notes) - outcome->length;
	va_list args;

	va_start(args, format);
	outcome->length +=
		vsnprintf(outcome->notes + outcome->length, room, format, args);
	va_end(args);
	CHECK(outcome->length < sizeof(outcome->notes));
}

void note_snapshot(const struct bctr_snapshot *snapshot)
{
	const struct bctr_counter *row;
	const struct bctr_gauge *gauge;

	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		if (strcmp(row->group, "safepoint") != 0)
			note("%s/%.20s/%.20s %" PRIu64 " %" PRIu64 " %" PRIu64
			     " %u\n",
			     row->group, row->name, row->label ?: "",
			     row->total, row->delta, row->static_count,
			     row->flags);
	for (size_t i = 0; (gauge = bctr_snapshot_gauge(snapshot, i)); i++)
		note("%s %" PRId64 "\n", gauge->name, gauge->value);
	for (size_t i = 0; bctr_snapshot_thread(snapshot, i); i++) {
		note("a thread:\n");
		note_snapshot(bctr_snapshot_thread(snapshot, i));
	}
}

void excuse(void)
{
	CHECK(injection->error);
	outcome->excused = true;
}

void expect_descriptors(int more)
{
	outcome->descriptors -= more;
}

bool has_warned(void)
{
	return lseek(STDERR_FILENO, 0, SEEK_END) > 0;
}

static ssize_t take_text(void *cookie, const char *text, size_t length)
{
	if (must_fail("a stream's write", NULL, FAILS, ENOSPC))
		return 0;
	CHECK(strlen(written) + length < sizeof(written));
	strncat(written, text, length);
	return (ssize_t)length;
}

FILE *fresh_stream(void)
{
	__fpurge(stream);
	clearerr(stream);
	written[0] = '\0';
	return stream;
}

const char *stream_text(void)
{
	return written;
}

const char *file_text(const char *path)
{
	static char text[1 << 17];
	int fd = open(path, O_RDONLY | O_NONBLOCK);
	ssize_t length = fd < 0 ? 0 : read(fd, text, sizeof(text));

	CHECK(length >= 0 && length < (ssize_t)sizeof(text));
	text[length] = '\0';
	close(fd);
	return text;
}

const char *perf_map_path(void)
{
	static char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	return path;
}

void on_thread(void *(*run)(void *), void *arg)
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, run, arg));
	CHECK(!pthread_join(thread, NULL));
}

static long count_entries(const char *path)
{
	DIR *folder = opendir(path);
	long n = -2;

	CHECK(folder);
	while (readdir(folder))
		n++;
	closedir(folder);
	return n;
}

/* The whole of a child's life, in an empty folder. */
void play(void (*scenario)(void), struct outcome *result)
{
	static char buffer[256];
	bctr_id id;

	outcome = result;
	heap_blocks = 0;
	stream = fopencookie(NULL, "w",
			     (cookie_io_functions_t){ .write = take_text });
	CHECK(stream && !setvbuf(stream, buffer, _IOFBF, sizeof(buffer)));
	scenario();

	/* The locks are free, and the world runs. */
	CHECK(!bctr_register("after", "all", &id) && !bctr_dump_flush());
	CHECK(bctr_world_resume() == -EPERM && bctr_managed_leave() == -EINVAL);
	bctr_inc(id);
	CHECK(bctr_read(id) == 1);
	/* A thread that was joined is listed a moment longer. */
	while (count_entries("/proc/self/task") > 1)
		usleep(100);
	CHECK(count_entries(".") == 0);
	outcome->descriptors += count_entries("/proc/self/fd");
	outcome->heap_blocks = heap_blocks;
	outcome->mapped_bytes = mapped_bytes;
}
