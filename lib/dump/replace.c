// SPDX-License-Identifier: MIT
/* Replacing a Prometheus file, which other processes may share. */
#include "lib/dump/replace.h"
#include "lib/base/libc.h"
#include "lib/base/text_stream.h"
#include "lib/core/process.h"
#include "lib/format/prometheus.h"

/* For a file so busy that our turn never comes. */
#define GIVE_UP_NS (20 * NS_PER_S)

static int read_all(const struct known_file *file, size_t size, char **text)
{
	size_t length = 0;
	ssize_t got = 1;

	*text = malloc(size + 1);
	if (!*text)
		return -ENOMEM;
	for (; got && length < size; length += got) {
		if (!is_still_open(file))
			return -EBADF;
		got = TEMP_FAILURE_RETRY(
			read(file->fd, *text + length, size - length));
		if (got < 0)
			return -errno;
	}
	(*text)[length] = '\0';
	return 0;
}

/* Only root can give a file away, and some file systems have no modes. */
static void copy_access(const struct known_file *draft, const struct stat *old)
{
	if (!is_still_open(draft))
		return;
	if (fchown(draft->fd, old->st_uid, old->st_gid))
		(void)!fchown(draft->fd, -1, old->st_gid);
	fchmod(draft->fd, old->st_mode & 0777);
}

/* Gives the draft the old file's access, and reads that if it may be of use. */
static int inherit_from_file(const struct known_file *draft, const char *path,
			     char **text)
{
	struct known_file file;
	struct stat old;
	int err;

	if (stat(path, &old))
		return errno == ENOENT ? 0 : -errno;
	copy_access(draft, &old);
	err = open_known(&file, path, O_RDONLY, 0);
	if (err == -ENOENT ||
	    (err == -EACCES && seconds_from(old.st_mtime) >= EXPIRE_S))
		return 0;
	err = err ?: read_all(&file, old.st_size, text);
	close_known(&file);
	return err;
}

static int fill_draft(struct output *output, const char *path,
		      const struct bctr_snapshot_info *info, const char *text)
{
	struct text merged;
	FILE *memory = text_open(&merged);
	char *old = NULL;
	int err;

	if (!memory)
		return -ENOMEM;
	err = inherit_from_file(&output->file, path, &old) ?:
		      bctr_prometheus_merge(memory, info, text, old ?: "");
	free(old);
	if (fclose(memory) && !err)
		err = -ENOMEM;
	err = err   ?:
		      bctr_write_all(output, &output->file, merged.bytes,
				     merged.length);
	free(merged.bytes);
	return err;
}

static int try_to_replace(struct output *output, const char *path,
			  const struct bctr_snapshot_info *info,
			  const char *text)
{
	char name[DRAFT_NAME_SIZE];
	struct stat old;
	/* From the start, a draft is no more open than the file. */
	mode_t mode = stat(path, &old) ? 0666 : old.st_mode & 0777;
	int err, ended;

	stpcpy(stpcpy(name, path), DRAFT_SUFFIX);
	err = bctr_draft_begin(&output->file, name, mode);
	if (err == -EBUSY)
		return bctr_draft_outwait(&output->file, name) ?: -EBUSY;
	if (err)
		return err;
	err = fill_draft(output, path, info, text);
	ended = bctr_draft_end(&output->file, name, err ? NULL : path);
	return err ?: ended;
}

int bctr_replace(struct output *output, const char *path,
		 const struct bctr_snapshot_info *info, const char *text)
{
	uint64_t limit_ns = clock_ns(CLOCK_MONOTONIC) + GIVE_UP_NS;
	char target[PATH_MAX];
	const char *real;
	int err;

	if (info->process && !strcmp(info->process, bctr_process.id))
		output->renewed_s = wall_seconds();
	/* First, as it may make room. */
	if (seconds_from(output->swept_s) >= RENEW_S) {
		output->swept_s = wall_seconds();
		bctr_sweep(output, path);
	}
	/* Replace what a link points to, and keep the link. */
	real = realpath(path, target);
	if (!real && errno != ENOENT)
		return -errno;
	do
		err = try_to_replace(output, real ?: path, info, text);
	while (err == -EBUSY && clock_ns(CLOCK_MONOTONIC) < limit_ns);
	return err;
}

bool bctr_begin_renewal(struct output *output)
{
	if (!output->renewed_s || seconds_from(output->renewed_s) < RENEW_S)
		return false;
	output->renewed_s = wall_seconds();
	return true;
}
