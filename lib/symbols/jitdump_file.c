// SPDX-License-Identifier: MIT
/*
 * Where the jitdump is, and how perf learns of it. `perf inject` writes a file
 * for each function beside it, which all may read, and follows links. So it has
 * a new, private folder. There it also meets no jitdump of the host's, nor one
 * that an earlier process with this pid left.
 */
#include "lib/base/libc.h"
#include "lib/base/util.h"
#include "lib/symbols/jitdump.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>

#define LONGEST_TAIL \
	sizeof("/benchctr-jit-2147483647-XXXXXX/jit-2147483647.dump")
/* Past the file's end, so that no name or code in it becomes executable. */
#define MARKER_OFFSET ((off_t)1 << 40)

static struct kept_pair dumps;
static char preferred[KEPT_PATH_SIZE - LONGEST_TAIL];
static void *marker;

void bctr_jitdump_prefer(const char *folder)
{
	if (folder && folder[0] == '/' && strlen(folder) < sizeof(preferred))
		memcpy(preferred, folder, strlen(folder) + 1);
}

/* The first that we may write to, and if possible map as code. */
static const char *pick_place(void)
{
	const char *const places[] = { preferred, "/tmp", "/var/tmp" };
	const char *writable = NULL;
	struct statvfs mount;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (faccessat(AT_FDCWD, places[i], W_OK | X_OK, AT_EACCESS))
			continue;
		if (!statvfs(places[i], &mount) && !(mount.f_flag & ST_NOEXEC))
			return places[i];
		writable = writable ?: places[i];
	}
	return writable ?: "/tmp";
}

/*
 * perf looks for the name among the mappings of code, and with `record -d`
 * among all. The mapping stays, for a perf that attaches later.
 */
static int mark(int fd)
{
	void *page = mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE, fd, MARKER_OFFSET);

	if (page == MAP_FAILED)
		page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);
	if (page == MAP_FAILED)
		return -errno;
	/* Or perf would read this file again for each child. */
	madvise(page, 1, MADV_DONTFORK);
	if (current_file(&dumps)->pid == getpid())
		munmap(marker, 1);
	marker = page;
	return 0;
}

static int fill_jitdump(struct kept_file *next)
{
	struct kept_file *old = current_file(&dumps);
	int inherits = old->pid == next->pid ? 0 : bctr_kept_regain(old);
	int fd = next->known.fd, err;

	if (inherits < 0)
		return inherits;
	err = inherits ? bctr_jitdump_write_inherited(fd, old) :
			 bctr_jitdump_write_header(fd);
	if (err)
		return err;
	next->length = lseek(fd, 0, SEEK_END);
	return next->length < 0 ? -errno : mark(fd);
}

static int start_dump(pid_t pid)
{
	struct kept_file next = { .pid = pid };
	int end = snprintf(next.path, sizeof(next.path),
			   "%s/benchctr-jit-%d-XXXXXX", pick_place(), pid);
	int err;

	if (!mkdtemp(next.path))
		return bctr_kept_fail(next.path, -errno);
	snprintf(next.path + end, sizeof(next.path) - end, "/jit-%d.dump", pid);
	err = open_known(&next.known, next.path, O_CREAT | O_EXCL | KEPT_FLAGS,
			 0600);
	if (!err)
		err = fill_jitdump(&next);
	if (!err) {
		bctr_kept_replace(&dumps, &next);
		return 0;
	}
	close_known(&next.known);
	unlink(next.path);
	next.path[end] = '\0';
	rmdir(next.path);
	return bctr_kept_fail(next.path, err);
}

/* Half a record would hide all later ones from perf, so it is cut off. */
static int append_code(struct kept_file *dump, const struct named_code *code)
{
	int fd = dump->known.fd, err;
	off_t end = lseek(fd, 0, SEEK_END);

	if (end > dump->length &&
	    TEMP_FAILURE_RETRY(ftruncate(fd, dump->length)))
		return -errno;
	/* Someone has emptied it, to free the space. */
	if (!end)
		dump->length = 0;
	err = end ? 0 : bctr_jitdump_write_header(fd);
	if (!err)
		err = bctr_jitdump_write_code(fd, code);
	if (err)
		return err;
	end = lseek(fd, 0, SEEK_END);
	if (end < 0)
		return -errno;
	dump->length = end;
	return 0;
}

int bctr_jitdump_add(const struct named_code *code)
{
	struct kept_file *dump = current_file(&dumps);
	pid_t pid = getpid();
	int err = dump->pid == pid ? bctr_kept_regain(dump) : 0;

	if (err < 0)
		return bctr_kept_fail(dump->path, err);
	err = err ? 0 : start_dump(pid);
	if (err || !code)
		return err;
	dump = current_file(&dumps);
	err = append_code(dump, code);
	return err ? bctr_kept_fail(dump->path, err) : 0;
}
