// SPDX-License-Identifier: MIT
/* Keeping counts in a store, and reading a store, a process and a core. */
#include "tests/torture/faults/scenario.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT "./out" BCTR_WATCHED_SUFFIX

static struct bctr_snapshot *seen[8];
static size_t n_seen;

/*
 * One that is taken is not given again after an error, and one that is only
 * read is.
 */
static int collect(struct bctr_snapshot *snapshot, void *unused)
{
	const char *process = bctr_snapshot_get_info(snapshot)->process;

	for (size_t i = 0; i < n_seen; i++) {
		if (!strcmp(bctr_snapshot_get_info(seen[i])->process,
			    process)) {
			bctr_snapshot_free(snapshot);
			return 0;
		}
	}
	CHECK(n_seen < ARRAY_SIZE(seen));
	seen[n_seen++] = snapshot;
	return 0;
}

#define COLLECT(its_flags) \
	OPTIONS(bctr_outside_options, .visit = collect, .flags = (its_flags))

static void note_seen(void)
{
	for (size_t i = 0; i < n_seen; i++) {
		if (bctr_snapshot_find_note(seen[i], BCTR_NOTE_MISSING))
			excuse();
		note_snapshot(seen[i]);
		bctr_snapshot_free(seen[i]);
	}
	n_seen = 0;
}

static void *count_ten(void *unused)
{
	BCTR_COUNT("vm", "ops", 10);
	return NULL;
}

static void count_of_each_kind(void)
{
	struct bctr_family codes;
	bctr_gauge_id heap;

	TRY(bctr_thread_attach());
	count_ten(NULL);
	TRY(bctr_family_register("vm", "codes", 600, NULL, &codes));
	bctr_family_add(&codes, 599, 5);
	TRY(bctr_gauge_new("vm", "heap", &heap));
	bctr_gauge_set(heap, 9);
}

static int fork_and_count(void)
{
	int status;

	if (!fork())
		_exit(count_ten(NULL) != NULL);
	CHECK(wait(&status) > 0 && !status);
	return 0;
}

/* Faults are armed in the writer, or else in the reader. */
static void leave_a_store(bool with_faults)
{
	static struct injection none;
	int status;

	if (fork()) {
		CHECK(wait(&status) > 0 && !status);
		return;
	}
	if (!with_faults)
		injection = &none;
	CHECK(!bctr_init(NULL));
	TRY(bctr_dumper_start(OPTIONS(bctr_dump_options, .output = OUTPUT),
			      NULL));
	count_of_each_kind();
	TRY(fork_and_count());
	/*
	 * A child that can map nothing stays in our block, and a note says so.
	 */
	CHECK(bctr_read(1) == 10 || injection->lasting == ENOMEM);
	_exit(EXIT_SUCCESS);
}

static void take_the_store(void)
{
	CHECK(!bctr_outside_stores(OUTPUT, COLLECT(BCTR_OUTSIDE_TAKE)));
	note_seen();
	if (strstr(file_text(OUTPUT), "has no store") || has_warned())
		excuse();
	unlink(OUTPUT);
}

void scenario_store(void)
{
	leave_a_store(true);
	take_the_store();
}

void scenario_read_store(void)
{
	leave_a_store(false);
	TRY(bctr_outside_stores(NULL, COLLECT(BCTR_OUTSIDE_LIST)));
	note_seen();
	TRY(bctr_outside_stores(OUTPUT, COLLECT(BCTR_OUTSIDE_THREADS |
						BCTR_OUTSIDE_TAKE)));
	CHECK(!bctr_outside_stores(OUTPUT, COLLECT(BCTR_OUTSIDE_TAKE)));
	take_the_store();
}

void scenario_read_memory(void)
{
	BCTR_COUNT("vm", "ops", 1);
	on_thread(count_ten, NULL);
	TRY(bctr_outside_process(getpid(), COLLECT(0)));
	note_seen();
	TRY(bctr_outside_core(SAMPLE_CORE, COLLECT(0)));
	note_seen();
}
