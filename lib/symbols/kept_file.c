// SPDX-License-Identifier: MIT
#include "lib/symbols/kept_file.h"
#include "lib/base/error.h"
#include "lib/base/libc.h"
#include "lib/base/util.h"

#include <string.h>
#include <sys/resource.h>

/* A removed file's inode may be the host's by now, but hardly with our flag. */
static bool is_our_file(const struct kept_file *file)
{
	return file->pid && is_still_open(&file->known) &&
	       (fcntl(file->known.fd, F_GETFL) & O_NONBLOCK);
}

void bctr_kept_replace(struct kept_pair *pair, const struct kept_file *next)
{
	const struct kept_file *old = current_file(pair);

	pair->files[!pair->which] = *next;
	pair->which = !pair->which;
	/* The next file may have the number that the host closed. */
	if (old->known.fd != next->known.fd && is_our_file(old))
		close(old->known.fd);
}

/* Other errors say nothing of the file, and may pass. */
static bool is_out_of_reach(int error)
{
	return error == ENOENT || error == EACCES || error == EPERM ||
	       error == ELOOP || error == ENOTDIR || error == EISDIR ||
	       error == ENXIO;
}

int bctr_kept_regain(struct kept_file *file)
{
	struct known_file found;
	struct stat status;
	int err;

	if (!file->pid)
		return 0;
	if (is_our_file(file))
		return fstat(file->known.fd, &status) ? -errno :
							status.st_nlink > 0;
	err = open_known(&found, file->path, KEPT_FLAGS, 0);
	if (err)
		return is_out_of_reach(-err) ? 0 : err;
	err = fstat(found.fd, &status) ? -errno : 0;
	if (err || found.device != file->known.device ||
	    found.inode != file->known.inode || !S_ISREG(status.st_mode) ||
	    status.st_uid != geteuid()) {
		close(found.fd);
		return err;
	}
	file->known.fd = found.fd;
	return 1;
}

int bctr_kept_copy(const struct kept_file *from, int to)
{
	char bytes[4096];
	int err = 0;

	for (off_t at = 0; !err && at < from->length;) {
		ssize_t length = TEMP_FAILURE_RETRY(
			pread(from->known.fd, bytes,
			      min_size(from->length - at, sizeof(bytes)), at));

		if (!length)
			break;
		err = length < 0 ? -errno : bctr_kept_append(to, bytes, length);
		at += length;
	}
	return err;
}

int bctr_kept_check_size(off_t size)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && (rlim_t)size > limit.rlim_cur)
		return -EFBIG;
	return 0;
}

int bctr_kept_append(int fd, const void *bytes, size_t length)
{
	int err = bctr_kept_check_size(lseek(fd, 0, SEEK_END) + length);
	ssize_t done;

	if (err)
		return err;
	done = TEMP_FAILURE_RETRY(write(fd, bytes, length));
	if (done < 0)
		return -errno;
	return (size_t)done == length ? 0 : -ENOSPC;
}

int bctr_kept_fail(const char *path, int err)
{
	return bctr_fail(-err, "cannot write to %s: %s", path, strerror(-err));
}
