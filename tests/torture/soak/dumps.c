// SPDX-License-Identifier: MIT
/* One dumper lasts the round, and all that it wrote is checked. Others pass. */
#include "tests/torture/soak/soak.h"

#include <stdio.h>

#define LOG "soak.json"

static struct bctr_dumper *standing;

/* On a busy machine, a dump thread may get no CPU for a second. */
#define must_unless_stalled(call)                 \
	({                                        \
		int err = (call);                 \
		check(!err || err == -ETIMEDOUT); \
	})

void dumps_begin_round(void)
{
	const struct bctr_dump_options options = {
		.size = sizeof(options),
		.output = LOG,
		.filter = BOOKED,
		.interval_ns = 100 * NS_PER_MS,
		.signal = SIGUSR1,
	};

	remove(LOG);
	must(bctr_dumper_start(&options, &standing));
}

void dumpers(void)
{
	static const char *const outputs[] = { "passing.txt", "passing.csv",
					       "passing.json", "passing.prom" };
	const struct bctr_dump_options options = {
		.size = sizeof(options),
		.output = outputs[below(ARRAY_SIZE(outputs))],
		.interval_ns = (5 + below(20)) * NS_PER_MS,
		.signal = below(2) ? SIGUSR1 : 0,
		.flags = below(4) ? 0 : BCTR_DUMP_THREADS,
	};
	struct bctr_dumper *dumper;

	must(bctr_dumper_start(&options, &dumper));
	usleep(below(20000));
	must_unless_stalled(bctr_dumper_stop(dumper));
	remove(options.output);
}

void dump_triggers(void)
{
	static unsigned int turn;
	bctr_id own = counter("window");
	struct bctr_snapshot *snapshot;
	struct bctr_window *window;

	switch (turn++ % 3) {
	case 0:
		must(kill(getpid(), SIGUSR1));
		break;
	case 1:
		bctr_dump_request();
		must_unless_stalled(bctr_dump_flush());
		break;
	default:
		must(bctr_window_begin("phase", &window));
		count(own, 7);
		must(bctr_window_end(window, &snapshot));
		check(bctr_snapshot_find(snapshot, "soak", "window")->delta ==
		      7);
		bctr_snapshot_free(snapshot);
	}
}

/* The next number with this key. */
static uint64_t next_number(char **at, const char *key)
{
	*at = strstr(*at, key);
	check(*at);
	return strtoull(*at + strlen(key), at, 10);
}

static void check_last_dump(char *line)
{
	struct bctr_snapshot *exact = take_snapshot(0);
	const struct bctr_counter *row;

	for (size_t i = 0; (row = bctr_snapshot_counter(exact, i)); i++)
		check(next_number(&line, "\"total\":") == row->total);
	bctr_snapshot_free(exact);
}

/* Returns false if the last dump is not there yet. */
static bool check_log(FILE *log)
{
	uint64_t seq = 0, before = 0;
	char *line = NULL, reason[16] = "";
	size_t room = 0;

	while (getline(&line, &room, log) > 0 && strchr(line, '\n')) {
		char *at = line;
		uint64_t total;

		/* Children write their last dumps here too. */
		if (next_number(&at, "\"pid\":") != (uint64_t)getpid())
			continue;
		at = line;
		check(next_number(&at, "\"seq\":") == ++seq);
		check(sscanf(at, ",\"reason\":\"%15[a-z]", reason) == 1);
		happened(reason);
		if (!strcmp(reason, "window"))
			continue;
		total = next_number(&at, "\"total\":");
		check(total >= before);
		check(next_number(&at, "\"delta\":") == total - before);
		before = total;
		if (!strcmp(reason, "exit"))
			check_last_dump(line);
	}
	free(line);
	return !strcmp(reason, "exit");
}

void dumps_end_round(void)
{
	int err = bctr_dumper_stop(standing);

	for (bool whole = false; !whole; usleep(1000)) {
		FILE *log = fopen(LOG, "re");

		whole = log && check_log(log);
		check(whole || err == -ETIMEDOUT);
		if (log)
			fclose(log);
	}
	remove(LOG);
}
