/* SPDX-License-Identifier: MIT */
#ifndef LIB_DUMP_OUTPUT_H
#define LIB_DUMP_OUTPUT_H

#include "lib/base/descriptor.h"
#include "lib/format/format.h"
#include "lib/store/layout.h"

#include <limits.h>

#define EXPANDED_SIZE (PATH_MAX + 16)

/* Where one dumper writes. Only its thread uses it while that runs. */
struct output {
	const struct format *format;
	char *pattern; /* an absolute path, or NULL for standard_fd */
	int standard_fd; /* 1 or 2, or else -1 */
	bool per_process; /* the pattern has %p */
	bool is_from_environment;

	/* If the output names a descriptor: what that was when we were told. */
	bool is_hosts;
	struct known_file hosts;

	/* Its place in the root, if a store keeps what it has yet to get. */
	struct store_output *kept;
	int keep_error; /* why none does, though it is a file */
	bool is_watched; /* a reader looks at the store instead */

	struct known_file file; /* open between dumps only if it is no file */
	bool is_appended; /* the latest dump went to the end of a file */
	bool was_rotated; /* and a dump has found the earlier ones gone */
	bool has_header; /* a stream cannot be asked whether it is empty */
	bool torn; /* a stream's last line was cut short */
	bool awaits_reader; /* this is the last dump, and a FIFO has had none */
	uint64_t renewed_s, swept_s; /* of a file that is replaced; or 0 */

	/* For those who wait: the time of its latest progress, or else 0. */
	_Atomic uint64_t writing_since_ns;
};

int bctr_output_init(struct output *output, const char *name,
		     enum bctr_format format);
const char *bctr_output_name(const struct output *output);
void bctr_output_free(struct output *output);

/* Returns whether the pattern has %p. Too long a result is left for open(). */
bool bctr_expand(const char *pattern, pid_t pid,
		 char path[static EXPANDED_SIZE]);

/* Writes a dump, formatted without the header and terminated. It may block. */
int bctr_output_write(struct output *output,
		      const struct bctr_snapshot_info *info, const char *text,
		      size_t length);

/* Returns a bare negative errno. */
int bctr_write_all(struct output *output, const struct known_file *to,
		   const char *text, size_t length);

#endif
