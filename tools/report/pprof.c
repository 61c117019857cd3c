// SPDX-License-Identifier: MIT
/*
 * Each measure is a sample type, and each count a sample. Protobuf reads
 * messages that follow one another as one, so each piece is written as it is
 * made, in a profile of its own.
 */
#include "tools/report/pprof.h"
#include "lib/base/units.h"
#include "tools/common/value_set.h"
#include "tools/report/measures.h"
#include "tools/report/pprof.pb-c.h"

#include <benchctr/counter.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_DEPTH 128
/* Each sample has a value of every type, and pprof keeps them all in memory. */
#define MAX_VALUES (UINT64_C(1) << 27)
#define MAPPING 1

struct writer {
	ProtobufCBuffer buffer;
	gzFile file;
	struct by_name texts, functions, locations;
	bool failed;
	char text[3 * (BCTR_MAX_NAME + 1)];
};

struct numbered {
	struct metric_key key;
	uint64_t id;
};

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes)
{
	/* A failure stays in the file, for gzerror() to give. */
	gzwrite(((struct writer *)buffer)->file, bytes, size);
}

#define MESSAGE(Type, type, ...)                                       \
	(&(Pprof__##Type){                                             \
		PROTOBUF_C_MESSAGE_INIT(&pprof__##type##__descriptor), \
		__VA_ARGS__ })
#define PUT(writer, ...)                                                       \
	pprof__profile__pack_to_buffer(MESSAGE(Profile, profile, __VA_ARGS__), \
				       &(writer)->buffer)
#define PUT_ONE(writer, list, value) \
	PUT(writer, .n_##list = 1, .list = (typeof(value)[]){ value })

/* Gives these texts an id, from 1, and says whether they are new. */
static bool number(struct writer *writer, struct by_name *table,
		   struct metric_key key, uint64_t *id)
{
	struct numbered *entry =
		writer->failed ? NULL :
				 by_name_get(table, &key, sizeof(*entry));
	bool is_new = entry && !entry->id;

	writer->failed = !entry;
	if (is_new)
		entry->id = table->n;
	*id = entry ? entry->id : 0;
	return is_new;
}

static int64_t text_index(struct writer *writer, const char *text)
{
	uint64_t id;

	if (number(writer, &writer->texts,
		   (struct metric_key){ 0, text, "", "" }, &id))
		PUT_ONE(writer, texts, (char *)text);
	return (int64_t)id - 1;
}

/* It is good until the next call. */
static const char *join(struct writer *writer, const char *first,
			const char *between, const char *second)
{
	snprintf(writer->text, sizeof(writer->text), "%s%s%s", first,
		 *first && *second ? between : "", second);
	return writer->text;
}

static uint64_t location(struct writer *writer, const char *name,
			 const char *file, uint32_t line)
{
	struct metric_key key = { 0, name, file ?: "", "" };
	char digits[sizeof("4294967295")];
	uint64_t function, id;

	if (number(writer, &writer->functions, key, &function))
		PUT_ONE(writer, functions,
			MESSAGE(Function, function, .id = function,
				.name = text_index(writer, name),
				.file = text_index(writer, file ?: "")));
	snprintf(digits, sizeof(digits), "%" PRIu32, line);
	key.label = digits;
	if (number(writer, &writer->locations, key, &id))
		PUT_ONE(writer, locations,
			MESSAGE(Location, location, .id = id,
				.mapping = MAPPING,
				.line = MESSAGE(Line, line,
						.function = function,
						.number = line)));
	return id;
}

static void put_sample(struct writer *writer, const struct count *count,
		       int64_t *values, size_t n_values)
{
	const struct scope *scope = count->scope;
	const char *name = scope ? scope->info->name : "";
	uint64_t stack[MAX_DEPTH];
	size_t depth = 0;

	/*
	 * With its scope's name, or pprof would add up every scope's "exit 0".
	 */
	if (count->label)
		stack[depth++] =
			location(writer, join(writer, name, ": ", count->label),
				 count->file, count->line);
	/* At the count's line, so that a scope's listing has all its counts. */
	if (scope)
		stack[depth++] =
			location(writer, name, count->file, count->line);
	while (scope && (scope = scope->parent) && depth < MAX_DEPTH)
		stack[depth++] = location(writer, scope->info->name,
					  scope->info->file, scope->info->line);
	PUT_ONE(writer, samples,
		MESSAGE(Sample, sample, .n_stack = depth, .stack = stack,
			.n_values = n_values, .values = values));
}

static void put_comment(struct writer *writer, const char *about,
			const char *text)
{
	int64_t index = text_index(writer, join(writer, about, ": ", text));

	PUT_ONE(writer, comments, index);
}

/* A profile has only sums, so the rest of a distribution is a comment. */
static int put_statistics(const struct bctr_summary *summary, void *writer)
{
	char name[BCTR_MAX_GROUP + BCTR_MAX_NAME + sizeof("/")];
	char text[(N_STATISTICS + 1) * (AMOUNT_SIZE + sizeof(", mean "))];
	char amount[AMOUNT_SIZE];
	int n = snprintf(text, sizeof(text), "count %" PRIu64, summary->count);

	for (int i = 0; summary->count && i < N_STATISTICS; i++)
		n += snprintf(text + n, sizeof(text) - n, ", %s %s",
			      statistic_names[i],
			      amount_text(amount, summary_statistic(summary, i),
					  summary->unit));
	snprintf(name, sizeof(name), "%s/%s", summary->group, summary->name);
	put_comment(writer, name, text);
	return STATUS_OK;
}

static void put_type(struct writer *writer, const struct measure *measure,
		     bool is_default)
{
	const struct metric_key *key = &measure->key;
	int64_t name = text_index(
		writer, join(writer, key->group, *key->name ? "/" : ":",
			     *key->name ? key->name : key->label));

	PUT_ONE(writer, types,
		MESSAGE(Type, type, .name = name,
			.unit = text_index(writer, *measure->unit ?
							   measure->unit :
							   "count")));
	if (is_default)
		PUT(writer, .default_type = name);
	if (measure->inexact)
		put_comment(writer, key->group, "some counts are not exact");
}

static enum status put_profile(struct writer *writer,
			       const struct bctr_snapshot *snapshot,
			       const struct by_name *measures)
{
	int64_t *values = calloc(measures->n, sizeof(*values));

	if (!values)
		return fail("out of memory");
	text_index(writer, "");
	/* Without one, pprof looks for a binary to take names from. */
	PUT_ONE(writer, mappings,
		MESSAGE(Mapping, mapping, .id = MAPPING, .has_functions = true,
			.has_files = true, .has_lines = true));
	for_each_note(note, snapshot)
		put_comment(writer, note->name, note->text);
	for (size_t i = 0; i < measures->n; i++) {
		const struct measure *measure = measures->entries[i];

		put_type(writer, measure, !i);
		for (size_t j = 0; j < measure->n; j++) {
			values[i] = (int64_t)measure->counts[j].total;
			put_sample(writer, &measure->counts[j], values,
				   measures->n);
		}
		values[i] = 0;
	}
	free(values);
	if (summarize(snapshot, 0, put_statistics, writer))
		return STATUS_FAILED;
	return writer->failed ? STATUS_FAILED : STATUS_OK;
}

static enum status check_limits(const struct by_name *measures)
{
	uint64_t samples = 0;

	for (size_t i = 0; i < measures->n; i++) {
		const struct measure *measure = measures->entries[i];

		if (measure->total > INT64_MAX)
			return fail(
				"the counts of %s/%s add up to more than pprof's 2^63 - 1; leave some out with --filter",
				measure->key.group,
				*measure->key.name ? measure->key.name : "*");
		samples += measure->n;
	}
	if (!samples)
		return fail("nothing was counted, so there is no profile");
	if (samples > MAX_VALUES / measures->n)
		return fail(
			"%" PRIu64
			" counts of %zu sample types are too many for pprof; choose some with --filter",
			samples, measures->n);
	return STATUS_OK;
}

static enum status write_file(const struct bctr_snapshot *snapshot,
			      const struct by_name *measures,
			      const struct result_file *output)
{
	struct writer writer = { .buffer.append = append };
	int fd = dup(fileno(output->stream)), err;
	enum status status;

	writer.file = gzdopen(fd, "wb");
	if (!writer.file) {
		status = fail("%s: %s", output->name, strerror(errno));
		if (fd >= 0)
			close(fd);
		return status;
	}
	status = put_profile(&writer, snapshot, measures);
	gzerror(writer.file, &err);
	if (gzclose(writer.file) || err)
		status = fail("%s: %s", output->name, strerror(errno));
	by_name_clear(&writer.texts);
	by_name_clear(&writer.functions);
	by_name_clear(&writer.locations);
	return status;
}

enum status pprof_write(const struct bctr_snapshot *snapshot,
			const struct result_file *output)
{
	struct measures measures = { 0 };
	enum status status = measures_gather(&measures, snapshot);

	status = status ?: check_limits(&measures.all);
	status = status ?: write_file(snapshot, &measures.all, output);
	measures_clear(&measures);
	return status;
}
