// SPDX-License-Identifier: MIT
/* Forks at any moment. The child starts from zero, and finds no lock held. */
#include "tests/torture/soak/soak.h"

#include <sys/wait.h>

_Atomic pid_t child;
bool is_child;

static void count_and_read(void *id)
{
	bctr_add(*(bctr_id *)id, 2);
	check(bctr_read(*(bctr_id *)id) == 3);
}

static void live_as_child(void)
{
	static uint64_t totals[CAPACITY];
	const struct bctr_snapshot_options options = {
		.size = sizeof(options),
		.flags = BCTR_SNAPSHOT_THREADS | BCTR_SNAPSHOT_CONSISTENT |
			 BCTR_SNAPSHOT_NO_GAUGES,
	};
	size_t n = bctr_read_all(totals, CAPACITY);
	struct bctr_snapshot *snapshot;
	bctr_id id;

	is_child = true;
	for (id = 1; id < n; id++)
		check(totals[id] == 0);
	id = counter("only_in_children");
	bctr_inc(id);
	must(pthread_join(spawn(count_and_read, &id), NULL));
	run_own_code();
	scopes();
	must(bctr_snapshot_take(&options, &snapshot));
	check(bctr_snapshot_find(snapshot, "soak", "only_in_children")->total ==
	      3);
	bctr_snapshot_free(snapshot);
	must(bctr_dumper_stop_all());
}

void forks(void)
{
	bool stopped = !below(4);
	int status;
	pid_t pid;

	if (below(2))
		count(counter("forks"), 1);
	if (stopped)
		must(bctr_world_stop(BCTR_FOREVER));
	pid = fork();
	check(pid >= 0);
	if (pid == 0)
		live_as_child();
	if (stopped)
		must(bctr_world_resume());
	/* LeakSanitizer would look for the parent's threads. */
	if (pid == 0 && instrumented)
		_exit(EXIT_SUCCESS);
	if (pid == 0)
		exit(EXIT_SUCCESS);
	poke(&child, pid);
	check(waitpid(pid, &status, 0) == pid);
	poke(&child, 0);
	if (status)
		fail("child %d ended with the wait status %#x", pid, status);
}
