// SPDX-License-Identifier: MIT
/* How a store knows its output again. */
#include "lib/base/util.h"
#include "lib/store/file.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

/* With the time of birth, as a removed file's inode is soon used again. */
static uint64_t identity_of(const char *path)
{
	struct statx file = { 0 };
	uint64_t hash;

	if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &file))
		return 0;
	hash = mix(mix(mix(1, file.stx_dev_major), file.stx_dev_minor),
		   file.stx_ino);
	if (!(file.stx_mask & STATX_BTIME))
		return hash;
	return mix(mix(hash, file.stx_btime.tv_sec), file.stx_btime.tv_nsec);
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
		*place = mix(*place, (unsigned char)*name);
}
