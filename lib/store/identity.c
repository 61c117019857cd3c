// SPDX-License-Identifier: MIT
/* How a store knows its output again. */
#include "lib/base/util.h"
#include "lib/store/file.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static uint64_t mix_identity(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

/* The kernel's struct statx, which musl lacks before 1.2.5. */
struct birth {
	uint32_t known, unused[19];
	uint64_t seconds;
	uint32_t ns, rest[41];
};
#define KNOWS_BIRTH 0x800

/* With the time of birth, as a removed file's inode is soon used again. */
static uint64_t identity_of(const char *path)
{
	struct birth birth = { 0 };
	struct stat file;
	uint64_t hash;

	if (stat(path, &file))
		return 0;
	hash = mix_identity(mix_identity(1, file.st_dev), file.st_ino);
	if (syscall(SYS_statx, AT_FDCWD, path, 0, KNOWS_BIRTH, &birth) ||
	    !(birth.known & KNOWS_BIRTH))
		return hash;
	return mix_identity(mix_identity(hash, birth.seconds), birth.ns);
}

void bctr_identify(const char *path, uint64_t *file, uint64_t *place)
{
	const char *slash = strrchr(path, '/'),
		   *name = slash ? slash + 1 : path;
	size_t length = min_size(name - path, PATH_MAX - sizeof("."));
	char folder[PATH_MAX];

	stpcpy(mempcpy(folder, path, length), ".");
	*file = identity_of(path);
	for (*place = identity_of(folder); *place && *name; name++)
		*place = mix_identity(*place, (unsigned char)*name);
}
