/* SPDX-License-Identifier: MIT */
#ifndef LIB_DUMP_OUTPUT_H
#define LIB_DUMP_OUTPUT_H

#include "lib/format/format.h"

#include <limits.h>
#include <sys/types.h>

/* Where one dumper writes. Only its thread uses it while that runs. */
struct output {
	const struct format *format;
	char *pattern; /* an absolute path, or NULL for `standard_fd` */
	int standard_fd;
	bool per_process; /* the pattern has %p */

	int fd; /* -1 between dumps, unless it is a pipe or a device */
	dev_t device;
	ino_t inode;

	bool has_header; /* a stream cannot be asked whether it is empty */
	bool torn; /* a stream's last line was cut short */
};

int bctr_output_init(struct output *output, const char *name,
		     enum bctr_format format);
const char *bctr_output_name(const struct output *output);
void bctr_output_close(struct output *output);
void bctr_output_free(struct output *output);

/* Writes a dump that was formatted without the header. It may block. */
int bctr_output_write(struct output *output, const char *text, size_t length);

#endif
