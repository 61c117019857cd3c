// SPDX-License-Identifier: MIT
/*
 * A dump may name any path, and people pass pages on. So a file is quoted only
 * if it is in the folder that the user named, once links are followed, and not
 * hidden there, as .ssh, .git and .env are.
 */
#include "tools/report/html/scopes.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_FILE (4000 * KB)
/* Lines on each side of a counted one. */
#define CONTEXT 2

char *source_folder(const char *path)
{
	char *inside, *folder;

	/* The slash makes it fail for what is not a folder. */
	if (asprintf(&inside, "%s%s", path, *path ? "/" : "") < 0)
		inside = NULL;
	folder = inside ? realpath(inside, NULL) : NULL;
	if (!folder)
		report("--source %s: %s", path, strerror(errno));
	free(inside);
	return folder;
}

static char *read_text(const char *folder, const char *path)
{
	size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
	char real[PATH_MAX], *text;
	struct stat file;
	FILE *stream;

	if (!realpath(path, real) || strncmp(real, folder, length) != 0 ||
	    real[length] != '/' || strstr(real + length, "/.") ||
	    stat(real, &file) || !S_ISREG(file.st_mode) ||
	    (size_t)file.st_size > MAX_FILE)
		return NULL;
	stream = fopen(real, "re");
	if (!stream)
		return NULL;
	text = calloc(file.st_size + 1, 1);
	length = text ? fread(text, 1, file.st_size, stream) : 0;
	fclose(stream);
	if (length && strlen(text) == length)
		return text;
	free(text);
	return NULL;
}

/* A relative name may start from the folder, or from where we are. */
static char *find_text(const char *folder, const char *name)
{
	char path[PATH_MAX], *text = NULL;

	if (*name != '/' &&
	    snprintf(path, sizeof(path), "%s/%s", folder, name) < PATH_MAX)
		text = read_text(folder, path);
	return text ?: read_text(folder, name);
}

struct cursor {
	char *rest;
	uint64_t passed; /* lines */
};

/* Numbers must rise. NULL past the end. */
static const char *line_at(struct cursor *cursor, uint64_t number)
{
	char *line = NULL;

	for (; cursor->passed < number; cursor->passed++) {
		if (!cursor->rest || !*cursor->rest)
			return NULL;
		line = strsep(&cursor->rest, "\n");
		line[strcspn(line, "\r")] = '\0';
	}
	return line;
}

void put_source(struct data *data, const char *folder,
		const struct count *counts, size_t n, size_t max_bytes)
{
	char *text = folder ? find_text(folder, counts->file) : NULL;
	struct list list = list_begin(data, "lines", SIZE_MAX, max_bytes);
	struct cursor cursor = { .rest = text };
	uint64_t next = 1, shown = 0;

	for (size_t i = 0; i < n; i++) {
		uint64_t counted = counts[i].line, end = counted + CONTEXT + 1;

		if (i + 1 < n && counts[i + 1].line < end)
			end = counts[i + 1].line;
		if (next + CONTEXT < counted)
			next = counted - CONTEXT;
		for (; next < end; next++) {
			const char *line = line_at(&cursor, next);

			if ((!line && next != counted) || !list_next(&list))
				continue;
			put_integer(data, "line", next);
			if (line)
				put_text(data, "text", line);
			if (next == counted)
				put_count(data, "total", counts[i].total);
			shown += next == counted;
		}
	}
	list_end(&list, list.rows + n - shown);
	free(text);
}
