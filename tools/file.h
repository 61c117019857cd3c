/* SPDX-License-Identifier: MIT */
/* Reading whole files, of up to 1 GiB. Failures are reported here. */
#ifndef TOOLS_FILE_H
#define TOOLS_FILE_H

#include "command.h"

#include <stddef.h>

/* A NUL follows the data. The caller frees it, after a failure too. */
struct bytes {
	char *data;
	size_t length;
};

enum status read_file(const char *path, struct bytes *bytes);
enum status read_to_end(int fd, const char *name, struct bytes *bytes);

#endif
