// SPDX-License-Identifier: MIT
/*
 * The dumper that the BENCHCTR_* variables ask for.
 *
 * What time would change is settled at load, in silence: the signal is caught,
 * the output is found, and events begin. The thread waits for the first use. So
 * a host can still become a daemon, or refuse the variables, or set its own.
 */
#include "lib/core/hooks.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/dump/keep.h"
#include "lib/dump/settings.h"
#include "lib/pmu/pmu.h"

#include <stdlib.h>
#include <string.h>

/* See lib/core/start.c. */
const char bctr_environment_anchor = 0;

static struct {
	struct output output; /* with no format if it was not settled */
	uint64_t variables, output_name; /* hashes */
	int signal;
	bool has_events;
} at_load;

static uint64_t hash_variables(void)
{
	uint64_t hash = 0;

	for (char **each = environ; each && *each; each++)
		if (!strncmp(*each, "BENCHCTR_", strlen("BENCHCTR_")))
			hash += bctr_hash_names(*each, "", NULL);
	return hash;
}

static uint64_t hash_output(const struct bctr_dump_options *options)
{
	return bctr_hash_names(options->output ?: "", "", NULL) +
	       options->format;
}

static bool is_as_at_load(const struct bctr_dump_options *options)
{
	return at_load.output.format &&
	       at_load.output_name == hash_output(options);
}

/* Returns whether any is set. It calls no malloc. */
static bool read_variables(struct bctr_dump_options *options, bool may_warn)
{
	bool wanted = bctr_get_variable("BENCHCTR_EVENTS");

	for (const struct setting *setting = bctr_dump_settings; setting->name;
	     setting++) {
		const char *value;
		char name[32];

		stpcpy(stpcpy(name, "BENCHCTR_"), setting->name);
		value = bctr_get_variable(name);
		wanted |= value != NULL;
		if (value && setting->apply(options, value) && may_warn)
			bctr_ignore_variable(name);
	}
	return wanted;
}

static void prepare(void)
{
	const char *events = bctr_get_variable("BENCHCTR_EVENTS");
	BCTR_SIZED(bctr_dump_options, options);

	read_variables(&options, false);
	if (options.signal && !bctr_signal_catch(options.signal))
		at_load.signal = options.signal;
	if (bctr_output_init(&at_load.output, options.output, options.format))
		at_load.output.format = NULL;
	/* A program that this one executes may start in another folder. */
	else if (at_load.output.pattern &&
		 bctr_trimmed(options.output).start[0] != '/' &&
		 !setenv("BENCHCTR_OUTPUT", at_load.output.pattern, true))
		options.output = at_load.output.pattern;
	if (at_load.output.format)
		bctr_output_reserve(&at_load.output);
	at_load.output_name = hash_output(&options);
	at_load.has_events = events;
	if (events)
		bctr_pmu_add(events, true);
	/* Callbacks may all be registered on other threads. */
	bctr_callbacks_hook_main_thread();
}

__attribute__((constructor(102))) static void read_environment_at_load(void)
{
	BCTR_SIZED(bctr_dump_options, options);
	int saved_errno = errno;

	if (read_variables(&options, false))
		bctr_begin_early(prepare);
	at_load.variables = hash_variables();
	errno = saved_errno;
}

__attribute__((destructor)) static void drop_reserve(void)
{
	sigset_t saved;

	lock_masked(&bctr_room_lock, &saved);
	bctr_store_drop_reserve();
	unlock_masked(&bctr_room_lock, &saved);
}

/* A host that sets variables itself has chosen their stderr too. */
static void configure(bool from_environment)
{
	bool have_changed = at_load.variables != hash_variables();
	BCTR_SIZED(bctr_dump_options, options);

	if (have_changed)
		bctr_note_stderr();
	if (at_load.has_events && (have_changed || !from_environment))
		bctr_pmu_drop_all();
	/* Now, before any other thread can have counted. */
	if (from_environment && read_variables(&options, false) &&
	    is_as_at_load(&options))
		bctr_output_keep(&at_load.output, options.filter);
}

static int start_dumper(struct bctr_dump_options *options)
{
	const char *events = bctr_get_variable("BENCHCTR_EVENTS");
	struct output anew, *output = &at_load.output;
	int err = 0;

	/* What the machine lacks is no mistake, and the dumps explain it. */
	if (events && bctr_pmu_add(events, true))
		bctr_warn("BENCHCTR_EVENTS");
	if (options->signal && bctr_check_signal_free(options->signal)) {
		bctr_ignore_variable("BENCHCTR_SIGNAL");
		options->signal = 0;
	}
	if (!is_as_at_load(options)) {
		output = &anew;
		err = bctr_output_init(output, options->output,
				       options->format);
	}
	output->is_from_environment = true;
	return err ?: bctr_dumper_start_on(output, options, NULL);
}

/* Calls no malloc unless a dump variable is set, or was at load. */
static void start_from_environment(bool from_environment)
{
	BCTR_SIZED(bctr_dump_options, options);

	if (from_environment && read_variables(&options, true) &&
	    start_dumper(&options))
		bctr_warn("no dumps");
	if (!at_load.output.format && !at_load.signal)
		return;
	drop_reserve();
	bctr_output_free(&at_load.output);
	pthread_mutex_lock(&bctr_dump_lock);
	bctr_signal_let_go(at_load.signal);
	pthread_mutex_unlock(&bctr_dump_lock);
}

HOOK_INTO_CORE(.configure = configure, .started = start_from_environment)
