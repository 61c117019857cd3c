// SPDX-License-Identifier: MIT
#include "tests/store/tally.h"

#include <inttypes.h>

#define MAX_PROCESSES 4096
#define STACK_SIZE (256 << 10)

struct tally *tally;

static struct {
	uint64_t totals[N_TALLIED];
	char processes[MAX_PROCESSES][32];
	size_t n_processes;
	bool lacks;
} family;

void begin_tally(void)
{
	tally = tally ?: map_shared(sizeof(*tally));
	memset(tally, 0, sizeof(*tally));
	unlink(OUT);
	while (count_stores())
		ck_assert_int_eq(unlink(store_path()), 0);
}

void add_tallied(size_t index, uint64_t amount)
{
	char name[16];
	bctr_id id;

	snprintf(name, sizeof(name), "%zu", index);
	if (bctr_register("vm", name, &id))
		return;
	tally->begun[index] += amount;
	bctr_add(id, amount);
	tally->finished[index] += amount;
}

void try_thread(void *(*run)(void *), void *arg)
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_SIZE);
	if (!pthread_create(&thread, &small, run, arg))
		pthread_join(thread, NULL);
	pthread_attr_destroy(&small);
	tally->n_threads++;
}

/* One that was killed just after its last dump is in both places. */
static bool is_new_process(const char *id)
{
	char *place = family.processes[family.n_processes];

	ck_assert_uint_lt(family.n_processes, MAX_PROCESSES);
	snprintf(place, sizeof(*family.processes), "%.*s",
		 (int)strcspn(id, "\""), id);
	for (size_t i = 0; i < family.n_processes; i++)
		if (!strcmp(family.processes[i], place))
			return false;
	family.n_processes++;
	return true;
}

static int add_snapshot(struct bctr_snapshot *snapshot, void *unused)
{
	const struct bctr_counter *row;

	ck_assert(is_new_process(bctr_snapshot_get_info(snapshot)->process));
	family.lacks |= !!bctr_snapshot_find_note(snapshot, BCTR_NOTE_MISSING);
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		if (!strcmp(row->group, "vm"))
			family.totals[strtoul(row->name, NULL, 10)] +=
				row->total;
	bctr_snapshot_free(snapshot);
	return 0;
}

static const char *after(const char *text, const char *part)
{
	text = strstr(text, part);
	return text ? text + strlen(part) : NULL;
}

static void add_line(const char *line)
{
	if (!is_new_process(after(line, "\"process\":\"")))
		return;
	family.lacks |= !!strstr(line, "\"" BCTR_NOTE_MISSING "\"");
	while ((line = after(line, "\"group\":\"vm\",\"name\":\"")))
		family.totals[strtoul(line, NULL, 10)] +=
			strtoull(after(line, "\"total\":"), NULL, 10);
}

/* The latest first. A line that a kill has torn is followed by no other. */
static void add_file(void)
{
	char *text = strdup(read_file(OUT)), *end;

	while ((end = strrchr(text, '\n'))) {
		*end = '\0';
		end = strrchr(text, '\n');
		add_line(end ? end + 1 : text);
	}
	free(text);
}

enum verdict check_tally(uint64_t seed)
{
	BCTR_SIZED(bctr_outside_options, options, .visit = add_snapshot,
		   .flags = BCTR_OUTSIDE_ENDED | BCTR_OUTSIDE_TAKE);

	memset(&family, 0, sizeof(family));
	assert_ok(bctr_outside_stores(OUT, &options));
	add_file();
	for (size_t i = 0; i < N_TALLIED; i++)
		if (family.totals[i] > tally->begun[i] ||
		    (family.totals[i] < tally->finished[i] && !family.lacks))
			ck_abort_msg("run %" PRIu64 ": vm/%zu is %" PRIu64
				     ", not %" PRIu64 " to %" PRIu64,
				     seed, i, family.totals[i],
				     (uint64_t)tally->finished[i],
				     (uint64_t)tally->begun[i]);
	return family.lacks ? SAYS_WHAT_IS_MISSING : EXACT;
}
