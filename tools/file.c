// SPDX-License-Identifier: MIT
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Or an endless input, such as /dev/zero, would take all memory. */
#define MAX_LENGTH ((size_t)1 << 30)

enum status read_to_end(int fd, const char *name, struct bytes *bytes)
{
	size_t room = 0;

	*bytes = (struct bytes){ 0 };
	for (;;) {
		ssize_t got;

		if (bytes->length > MAX_LENGTH)
			return fail("%s: larger than the limit of 1 GiB", name);
		if (bytes->length == room) {
			char *larger;

			room = room < MAX_LENGTH ? (2 * room ?: 4096) :
						   room + 1;
			larger = realloc(bytes->data, room);
			if (!larger)
				return fail("%s: out of memory", name);
			bytes->data = larger;
		}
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

enum status read_file(const char *path, struct bytes *bytes)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	enum status status;

	*bytes = (struct bytes){ 0 };
	if (fd < 0)
		return fail("%s: %s", path, strerror(errno));
	status = read_to_end(fd, path, bytes);
	close(fd);
	return status;
}
