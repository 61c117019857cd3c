// SPDX-License-Identifier: MIT
/* A core, or else a store, given by its extents. */
#include "tests/store/extents.h"
#include "tests/torture/fuzz/fuzz.h"

#include <elf.h>
#include <fcntl.h>

#define VARIABLE "BENCHCTR_STORES="
#define FOLDER "/dev/shm/fuzz.XXXXXX"

/* Whatever is read must make a dump. */
static int write_json(struct bctr_snapshot *snapshot, void *unused)
{
	BCTR_SIZED(bctr_write_options, json, .format = BCTR_FORMAT_JSON);
	size_t size;
	char *text;
	FILE *memory = open_memstream(&text, &size);

	REQUIRE(!bctr_snapshot_write(snapshot, memory, &json));
	fclose(memory);
	REQUIRE(is_plain_text(text) && is_json_lines(text));
	free(text);
	bctr_snapshot_free(snapshot);
	return 0;
}

static void require_known(int err)
{
	REQUIRE(!err || err == -EBADMSG || err == -EPROTO || err == -ENODATA);
}

static void read_store(struct input *input, const char *folder,
		       struct bctr_outside_options *options)
{
	char path[sizeof(FOLDER "/benchctr-input")];
	int fd;

	snprintf(path, sizeof(path), "%s/benchctr-input", folder);
	fd = creat(path, 0600);
	REQUIRE(unpack_extents(fd, input->data, input->size) && !close(fd));
	options->flags |= choose(input, 4) ? 0 : BCTR_OUTSIDE_LIST;
	require_known(EXPLAINED(bctr_outside_stores(NULL, options)));
	/* The sample's output. */
	options->flags |= BCTR_OUTSIDE_TAKE;
	require_known(EXPLAINED(
		bctr_outside_stores("sample" BCTR_WATCHED_SUFFIX, options)));
	unlink(path);
}

/* libFuzzer runs no exit handlers, so each input has a folder of its own. */
void fuzz_stores(struct input *input)
{
	BCTR_SIZED(bctr_outside_options, options, .visit = write_json,
		   .flags = choose(input, 2) ? BCTR_OUTSIDE_THREADS : 0);
	static char variable[] = VARIABLE FOLDER;
	char *folder =
		memcpy(variable + strlen(VARIABLE), FOLDER, sizeof(FOLDER));

	REQUIRE(mkdtemp(folder) && !putenv(variable));
	if (input->size >= SELFMAG && !memcmp(input->data, ELFMAG, SELFMAG))
		require_known(EXPLAINED(bctr_outside_core(
			as_file(FILE_INPUT, input->data, input->size),
			&options)));
	else
		read_store(input, folder, &options);
	REQUIRE(!rmdir(folder));
}
