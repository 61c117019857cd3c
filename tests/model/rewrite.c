// SPDX-License-Identifier: MIT
/* Reads JSON dumps from standard input, and has the library write them again.
 */
#include "../../tools/read/json.h"

#include <stdarg.h>

void report(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
}

int main(void)
{
	const struct bctr_write_options options = {
		.size = sizeof(options), .format = BCTR_FORMAT_JSON
	};
	struct bctr_snapshot *snapshot;
	enum read_result result;
	struct lines lines;

	if (lines_open(&lines, "-", JSON_MAX_LINE))
		return 1;
	while ((result = read_json_dump(&lines, &snapshot)) == READ_OK) {
		int err = bctr_snapshot_write(snapshot, stdout, &options);

		bctr_snapshot_free(snapshot);
		if (err)
			break;
	}
	lines_close(&lines);
	return result != READ_END;
}
