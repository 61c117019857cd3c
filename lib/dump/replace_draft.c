// SPDX-License-Identifier: MIT
/*
 * A file has one name for its draft, so whoever creates that has the file to
 * itself. It holds a flock on the draft, which tells others that it lives. They
 * remove the draft of a dead writer at once, and that of a stopped one after a
 * while. So a writer looks before it renames, and may have to start again.
 */
#include "lib/base/util.h"
#include "lib/dump/replace.h"

#include <sys/file.h>

#define PATIENCE_NS (3 * NS_PER_S)

/* 0 if the name still stands for this draft, and -EBUSY if it does not. */
static int check_draft_name(const struct known_file *draft, const char *name)
{
	struct stat named;

	if (lstat(name, &named))
		return errno == ENOENT ? -EBUSY : -errno;
	return named.st_dev == draft->device && named.st_ino == draft->inode ?
		       0 :
		       -EBUSY;
}

int bctr_draft_begin(struct known_file *draft, const char *name, mode_t mode)
{
	int err = open_known(draft, name, O_WRONLY | O_CREAT | O_EXCL, mode);

	if (err)
		return err == -EEXIST ? -EBUSY : err;
	/* Until it is locked, another may take it for a dead writer's. */
	if (flock(draft->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		err = -EBUSY;
	err = err ?: check_draft_name(draft, name);
	if (err)
		close_known(draft);
	return err;
}

int bctr_draft_outwait(struct known_file *draft, const char *name)
{
	uint64_t limit_ns = clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;
	int err = open_known(draft, name, O_RDONLY | O_NOFOLLOW, 0);

	/* One that we may not read cannot be locked, but it can be watched. */
	if (err && err != -ENOENT)
		err = open_known(draft, name, O_PATH | O_NOFOLLOW, 0);
	if (err)
		return err == -ENOENT ? 0 : err;
	while (!check_draft_name(draft, name) && is_still_open(draft) &&
	       flock(draft->fd, LOCK_EX | LOCK_NB) &&
	       clock_ns(CLOCK_MONOTONIC) < limit_ns)
		usleep(1000);
	err = is_still_open(draft) ? bctr_draft_end(draft, name, NULL) : -EBADF;
	close_known(draft);
	return err == -EBUSY ? 0 : err;
}

int bctr_draft_end(struct known_file *draft, const char *name, const char *path)
{
	int err = check_draft_name(draft, name);

	if (!err && (path ? rename(name, path) : unlink(name))) {
		err = errno == ENOENT ? -EBUSY : -errno;
		if (path && err != -EBUSY)
			unlink(name);
	}
	close_known(draft);
	return err;
}
