/* SPDX-License-Identifier: MIT */
/* Reading whole files, up to a limit. Failures are reported here. */
#ifndef TOOLS_RUN_FILE_H
#define TOOLS_RUN_FILE_H

#include "tools/common/command.h"

#include <stddef.h>

/* A NUL follows the data. The caller frees it, after a failure too. */
struct bytes {
	char *data;
	size_t length;
};

enum content {
	CONTENT_ANY,
	CONTENT_INSNS,
	CONTENT_ELF, /* what does not begin as that is left unread */
};

enum status read_file(const char *path, enum content content,
		      struct bytes *bytes);
enum status read_to_end(int fd, const char *name, enum content content,
			struct bytes *bytes);

#endif
