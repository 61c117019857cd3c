// SPDX-License-Identifier: MIT
#include "tools/run/run.h"

#include <benchctr/jit.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Or an endless input, such as /dev/zero, would take all memory. */
#define MAX_LENGTH ((size_t)1 << 30)
#define MAX_INSNS_LENGTH ((size_t)8 * BCTR_JIT_MAX_INSNS)

static enum status refuse(const char *name, enum content content)
{
	if (content == CONTENT_INSNS)
		return fail("%s: past the limit of %d instructions", name,
			    BCTR_JIT_MAX_INSNS);
	return fail("%s: larger than the limit of 1 GiB", name);
}

enum status read_to_end(int fd, const char *name, enum content content,
			struct bytes *bytes)
{
	size_t limit = content == CONTENT_INSNS ? MAX_INSNS_LENGTH : MAX_LENGTH;
	size_t room = 0;
	struct stat file;

	*bytes = (struct bytes){ 0 };
	if (!fstat(fd, &file) && S_ISREG(file.st_mode) &&
	    (size_t)file.st_size > limit)
		return refuse(name, content);
	for (;;) {
		ssize_t got;

		if (bytes->length > limit)
			return refuse(name, content);
		if (bytes->length == room) {
			char *larger;

			room = 2 * room < limit ? 2 * room + 4096 : limit + 1;
			larger = realloc(bytes->data, room);
			if (!larger)
				return fail("%s: out of memory after %zu bytes",
					    name, bytes->length);
			bytes->data = larger;
		}
		if (content == CONTENT_ELF && bytes->length >= SELFMAG &&
		    memcmp(bytes->data, ELFMAG, SELFMAG) != 0)
			break;
		got = read(fd, bytes->data + bytes->length,
			   room - bytes->length);
		if (!got)
			break;
		if (got > 0)
			bytes->length += got;
		else if (errno != EINTR)
			return fail("%s: %s", name, strerror(errno));
	}
	bytes->data[bytes->length] = '\0';
	return STATUS_OK;
}

enum status read_file(const char *path, enum content content,
		      struct bytes *bytes)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	enum status status;

	*bytes = (struct bytes){ 0 };
	if (fd < 0)
		return fail("%s: %s", path, strerror(errno));
	status = read_to_end(fd, path, content, bytes);
	close(fd);
	return status;
}
