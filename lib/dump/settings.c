// SPDX-License-Identifier: MIT
/* The options of a dumper, from text. */
#include "lib/dump/settings.h"
#include "lib/base/error.h"
#include "lib/dump/dumper.h"

#include <limits.h>
#include <string.h>

static int set_interval(struct bctr_dump_options *options, const char *value)
{
	static const struct unit units[] = {
		{ "us", 1000 },		  { "ms", NS_PER_MS },
		{ "s", NS_PER_S },	  { "sec", NS_PER_S },
		{ "m", 60 * NS_PER_S },	  { "min", 60 * NS_PER_S },
		{ "h", 3600 * NS_PER_S }, { NULL, 0 },
	};
	uint64_t ns;

	/* Any other bare number could be seconds or milliseconds. */
	if (!bctr_parse_whole(bctr_trimmed(value), 0, &ns) &&
	    (!bctr_parse_amount(bctr_trimmed(value), units, &ns) ||
	     (ns && ns < MIN_INTERVAL_NS)))
		return bctr_refuse(
			value,
			"a time of 1ms or more with its unit, such as 250ms, 1.5s, 2m or 1h");
	options->interval_ns = ns;
	return 0;
}

/* Those that can ask for dumps. */
static const struct {
	char name[7];
	unsigned char number;
} signal_names[] = {
	{ "ALRM", SIGALRM },	 { "CHLD", SIGCHLD }, { "CONT", SIGCONT },
	{ "HUP", SIGHUP },	 { "INT", SIGINT },   { "IO", SIGIO },
	{ "POLL", SIGPOLL },	 { "PROF", SIGPROF }, { "PWR", SIGPWR },
	{ "QUIT", SIGQUIT },	 { "TERM", SIGTERM }, { "TSTP", SIGTSTP },
	{ "TTIN", SIGTTIN },	 { "TTOU", SIGTTOU }, { "URG", SIGURG },
	{ "USR1", SIGUSR1 },	 { "USR2", SIGUSR2 }, { "VTALRM", SIGVTALRM },
	{ "WINCH", SIGWINCH },	 { "XCPU", SIGXCPU },
#ifdef SIGSTKFLT
	{ "STKFLT", SIGSTKFLT },
#endif
#ifdef SIGEMT
	{ "EMT", SIGEMT },
#endif
};

/* Returns 0 if it names none. */
static int parse_signal(struct span text)
{
	uint64_t number = 0, range = SIGRTMAX - SIGRTMIN;

	if (bctr_parse_whole(text, SIGRTMAX, &number))
		return number;
	number = 0;
	bctr_take_prefix(&text, "SIG");
	if (bctr_take_prefix(&text, "RTMIN"))
		return !text.length || (bctr_take_prefix(&text, "+") &&
					bctr_parse_whole(text, range,
							 &number)) ?
			       SIGRTMIN + number :
			       0;
	if (bctr_take_prefix(&text, "RTMAX"))
		return !text.length || (bctr_take_prefix(&text, "-") &&
					bctr_parse_whole(text, range,
							 &number)) ?
			       SIGRTMAX - number :
			       0;
	for (size_t i = 0; i < ARRAY_SIZE(signal_names); i++)
		if (bctr_is_word(text, signal_names[i].name))
			return signal_names[i].number;
	return 0;
}

static int set_signal(struct bctr_dump_options *options, const char *value)
{
	int number = parse_signal(bctr_trimmed(value));

	if (!bctr_is_word(bctr_trimmed(value), "0") &&
	    !bctr_signal_is_usable(number))
		return bctr_refuse(
			value,
			"a signal that can ask for dumps, such as USR1, SIGUSR1, 10 or RTMIN+1");
	options->signal = number;
	return 0;
}

static int set_format(struct bctr_dump_options *options, const char *value)
{
	const struct format *format;

	for (int id = BCTR_FORMAT_TEXT; (format = bctr_format_for(id, NULL));
	     id++) {
		if (bctr_is_word(bctr_trimmed(value), format->name)) {
			options->format = id;
			return 0;
		}
	}
	return bctr_refuse(value, "one of text, csv, json, prometheus, graal");
}

static int set_flag(struct bctr_dump_options *options, const char *value,
		    uint32_t flag)
{
	bool on = false;
	int err = bctr_parse_switch(value, &on);

	if (!err)
		options->flags = (options->flags & ~flag) | (on ? flag : 0);
	return err;
}

static int set_threads(struct bctr_dump_options *options, const char *value)
{
	return set_flag(options, value, BCTR_DUMP_THREADS);
}

static int set_children(struct bctr_dump_options *options, const char *value)
{
	return set_flag(options, value, BCTR_DUMP_CHILDREN);
}

static int set_rows(struct bctr_dump_options *options, const char *value)
{
	uint64_t rows = BCTR_ALL_ROWS;

	if (!bctr_is_word(bctr_trimmed(value), "all") &&
	    (!bctr_parse_whole(bctr_trimmed(value), BCTR_ALL_ROWS, &rows) ||
	     !rows))
		return bctr_refuse(value,
				   "a number of rows, such as 100, or all");
	options->max_rows = rows;
	return 0;
}

static int set_output(struct bctr_dump_options *options, const char *value)
{
	if (bctr_trimmed(value).length >= PATH_MAX)
		return bctr_refuse(value, "a path of at most 4095 bytes");
	options->output = value;
	return 0;
}

static int set_filter(struct bctr_dump_options *options, const char *value)
{
	int err = bctr_check_filter(value);

	if (!err)
		options->filter = value;
	return err;
}

const struct setting bctr_dump_settings[] = {
	{ "OUTPUT", set_output },
	{ "FORMAT", set_format },
	{ "INTERVAL", set_interval },
	{ "SIGNAL", set_signal },
	{ "FILTER", set_filter },
	{ "THREADS", set_threads },
	{ "CHILDREN", set_children },
	{ "ROWS", set_rows },
	{ NULL, NULL },
};

int bctr_dump_options_set(struct bctr_dump_options *given, const char *name,
			  const char *value)
{
	const struct setting *setting = bctr_dump_settings;
	struct bctr_dump_options options;
	int err;

	if (!given || !name || !value)
		return bctr_fail_null("an argument");
	err = bctr_read_dump_options(&options, given);
	if (err)
		return err;
	while (setting->name &&
	       !bctr_is_word(bctr_trimmed(name), setting->name))
		setting++;
	if (!setting->name)
		return bctr_refuse(
			name,
			"one of output, format, interval, signal, filter, threads, children, rows");
	if (bctr_trimmed(value).length)
		err = setting->apply(&options, value);
	options.size = given->size ?: FIRST_DUMP_OPTIONS_SIZE;
	memcpy(given, &options, min_size(options.size, sizeof(options)));
	return err;
}
