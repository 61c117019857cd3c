// SPDX-License-Identifier: MIT
/*
 * rewrite [FORMAT]: reads JSON dumps from standard input, and has the library
 * write each again, by default as JSON.
 */
#include "tools/read/json.h"

#include <benchctr/dump.h>

int main(int argc, char **argv)
{
	struct bctr_dump_options asked = { .size = sizeof(asked) };
	struct bctr_write_options options = { .size = sizeof(options) };
	struct bctr_snapshot *snapshot;
	enum read_result result;
	struct lines lines;

	if (bctr_dump_options_set(&asked, "format",
				  argc > 1 ? argv[1] : "json"))
		return 1;
	options.format = asked.format;
	if (lines_open(&lines, "-", JSON_MAX_LINE))
		return 1;
	while ((result = read_json(&lines, NULL, &snapshot)) == READ_OK) {
		int err = bctr_snapshot_write(snapshot, stdout, &options);

		bctr_snapshot_free(snapshot);
		if (err)
			break;
	}
	lines_close(&lines);
	return result != READ_END;
}
