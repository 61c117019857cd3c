// SPDX-License-Identifier: MIT
/*
 * The host that formats.py drives. Its arguments are pairs of a format and an
 * output, and each line of its input is a command with fields between tabs:
 *
 *	add GROUP NAME N		count on the main thread
 *	thread GROUP NAME N THREAD	count on a new thread, which then ends
 *	emit GROUP NAME N		emit a stub, for its static count
 *	cell GROUP NAME N LABEL		count in a family with that one label
 *	sample GROUP NAME N		count the value in a histogram
 *	key GROUP NAME N		count the key in a type profile of one
 *row gauge GROUP NAME N begin WINDOW end dump
 */
#include <benchctr/benchctr.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#define MAX_GAUGES 256

struct command {
	const char *verb;
	const char *group;
	const char *name;
	uint64_t n;
	const char *text; /* a thread's name, or a label */
};

static void check(int result)
{
	if (result < 0) {
		fprintf(stderr, "formats_host: %s\n", bctr_last_error());
		exit(EXIT_FAILURE);
	}
}

static bctr_id id_of(const struct command *command)
{
	bctr_id id;

	check(bctr_register(command->group, command->name, &id));
	return id;
}

static void *add_under_a_name(void *arg)
{
	const struct command *command = arg;

	/*
	 * Unlike pthread_setname_np() this cuts a long name, even in a letter.
	 */
	prctl(PR_SET_NAME, command->text);
	bctr_add(id_of(command), command->n);
	return NULL;
}

static void add_on_a_thread(struct command *command)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, add_under_a_name, command) ||
	    pthread_join(thread, NULL))
		abort();
}

static void emit(const struct command *command)
{
	/* Never run, so any host can emit it. */
	struct bctr_site site = { .size = sizeof(site),
				  .arch = BCTR_ARCH_X86_64,
				  .base = BCTR_BASE_REG };
	struct bctr_incr incr = { .id = id_of(command), .value = command->n };
	char code[256];

	check(bctr_emit_add(code, sizeof(code), &site, &incr, 1, NULL));
}

static void add_to_cell(const struct command *command)
{
	struct bctr_family_options options = { .size = sizeof(options),
					       .labels = &command->text };
	struct bctr_family family;

	check(bctr_family_register(command->group, command->name, 1, &options,
				   &family));
	bctr_family_add(&family, 0, command->n);
}

static void add_sample(const struct command *command)
{
	struct bctr_histogram histogram;

	check(bctr_histogram_register(command->group, command->name,
				      &histogram));
	bctr_histogram_add(&histogram, command->n, 1);
}

static void add_key(const struct command *command)
{
	struct bctr_type_profile_options options = { .size = sizeof(options),
						     .rows = 1 };
	struct bctr_type_profile profile;

	check(bctr_type_profile_register(command->group, command->name,
					 &options, &profile));
	bctr_type_profile_add(&profile, command->n, 1);
}

static int64_t sample(void *level)
{
	return *(int64_t *)level;
}

static void add_gauge(const struct command *command)
{
	static int64_t levels[MAX_GAUGES];
	static size_t used;

	if (used == MAX_GAUGES)
		abort();
	levels[used] = command->n;
	check(bctr_gauge_register(command->group, command->name, sample,
				  &levels[used++]));
}

static void obey(struct command *command)
{
	static struct bctr_window *window;

	if (strcmp(command->verb, "add") == 0)
		bctr_add(id_of(command), command->n);
	else if (strcmp(command->verb, "thread") == 0)
		add_on_a_thread(command);
	else if (strcmp(command->verb, "emit") == 0)
		emit(command);
	else if (strcmp(command->verb, "cell") == 0)
		add_to_cell(command);
	else if (strcmp(command->verb, "sample") == 0)
		add_sample(command);
	else if (strcmp(command->verb, "key") == 0)
		add_key(command);
	else if (strcmp(command->verb, "gauge") == 0)
		add_gauge(command);
	else if (strcmp(command->verb, "begin") == 0)
		check(bctr_window_begin(command->group, &window));
	else if (strcmp(command->verb, "end") == 0)
		check(bctr_window_end(window, NULL));
	else if (strcmp(command->verb, "dump") == 0)
		bctr_dump_request();
	else
		abort();
	check(bctr_dump_flush());
}

static const char *next_field(char **line)
{
	return *line ? strsep(line, "\t\n") : "";
}

static void obey_line(char *line)
{
	struct command command;

	command.verb = next_field(&line);
	command.group = next_field(&line);
	command.name = next_field(&line);
	command.n = strtoull(next_field(&line), NULL, 10);
	command.text = next_field(&line);
	obey(&command);
}

int main(int argc, char **argv)
{
	struct bctr_options init = { .size = sizeof(init),
				     .flags = BCTR_INIT_NO_ENV };
	char line[3 * BCTR_MAX_NAME];

	check(bctr_init(&init));
	for (int i = 1; i + 1 < argc; i += 2) {
		struct bctr_dump_options options = {
			.size = sizeof(options),
			.output = argv[i + 1],
			.flags = BCTR_DUMP_THREADS,
			.max_rows = BCTR_ALL_ROWS,
		};

		check(bctr_dump_options_set(&options, "format", argv[i]));
		check(bctr_dumper_start(&options, NULL));
	}
	while (fgets(line, sizeof(line), stdin))
		obey_line(line);
	return EXIT_SUCCESS;
}
