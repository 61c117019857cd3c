// SPDX-License-Identifier: MIT
/*
 * Removing the Prometheus files and drafts of dead processes. A pid means
 * nothing outside its container, so age alone tells. What fails here is left
 * for the next sweep.
 */
#include "lib/base/libc.h"
#include "lib/base/parse.h"
#include "lib/dump/replace.h"
#include "lib/format/prometheus.h"

#include <string.h>

static bool has_expired(const char *path)
{
	struct stat file;

	return !lstat(path, &file) && S_ISREG(file.st_mode) &&
	       file.st_uid == geteuid() &&
	       seconds_from(file.st_mtime) >= EXPIRE_S;
}

static bool has_stamps(const char *path)
{
	char start[sizeof(STAMP_HEADER) - 1];
	struct known_file file;
	bool found = !open_known(&file, path, O_RDONLY | O_NOFOLLOW, 0) &&
		     read(file.fd, start, sizeof(start)) == sizeof(start) &&
		     !memcmp(start, STAMP_HEADER, sizeof(start));

	close_known(&file);
	return found;
}

static const char *last_part(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Whether some pid makes `name` of the pattern. */
static bool is_sibling(const char *pattern, const char *name)
{
	char expanded[EXPANDED_SIZE];
	struct span digits = { name, 1 };
	uint64_t pid;

	for (const char *at = pattern; strncmp(at, "%p", 2) != 0; at++) {
		at += !strncmp(at, "%%", 2);
		if (!*at || *at != *digits.start++)
			return false;
	}
	for (; digits.start[digits.length - 1] &&
	       bctr_parse_whole(digits, INT32_MAX, &pid);
	     digits.length++) {
		bctr_expand(pattern, (pid_t)pid, expanded);
		if (!strcmp(expanded, name))
			return true;
	}
	return false;
}

static bool is_draft(const char *name)
{
	size_t length = strlen(name), suffix = strlen(DRAFT_SUFFIX);

	return length > suffix && !strcmp(name + length - suffix, DRAFT_SUFFIX);
}

static void remove_draft(const char *name)
{
	if (has_expired(name))
		unlink(name);
}

/* Under its lock, as a new process may have got the pid. */
static void remove_sibling(struct output *output, const char *path)
{
	char name[DRAFT_NAME_SIZE];

	if (!has_expired(path) || !has_stamps(path))
		return;
	stpcpy(stpcpy(name, path), DRAFT_SUFFIX);
	remove_draft(name);
	if (bctr_draft_begin(&output->file, name, 0666))
		return;
	if (has_expired(path))
		unlink(path);
	bctr_draft_end(&output->file, name, NULL);
}

static void sweep_entry(struct output *output, const char *own,
			const char *name)
{
	int folder_length = (int)(last_part(own) - own);
	char path[EXPANDED_SIZE];

	/* Our own file stays, or it would lose its mode. */
	if (!strcmp(name, last_part(own)) ||
	    snprintf(path, sizeof(path), "%.*s%s", folder_length, own, name) >=
		    PATH_MAX)
		return;
	if (is_draft(name))
		remove_draft(path);
	else if (is_sibling(last_part(output->pattern), name))
		remove_sibling(output, path);
}

/* Not with readdir(), which would go on using a number that the host closed. */
void bctr_sweep(struct output *output, const char *path)
{
	_Alignas(struct dirent) char buffer[EXPANDED_SIZE];
	struct known_file folder;
	ssize_t size;

	snprintf(buffer, sizeof(buffer), "%.*s.", (int)(last_part(path) - path),
		 path);
	open_known(&folder, buffer, O_RDONLY | O_DIRECTORY, 0);
	while (is_still_open(&folder) &&
	       (size = read_entries(folder.fd, buffer, sizeof(buffer))) > 0) {
		const struct dirent *entry;

		for (ssize_t at = 0; at < size; at += entry->d_reclen) {
			entry = (const void *)(buffer + at);
			sweep_entry(output, path, entry->d_name);
		}
	}
	close_known(&folder);
}
