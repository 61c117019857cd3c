// SPDX-License-Identifier: MIT
/* The table of formats, and what they share. */
#include "lib/format/format.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"

#include <string.h>

static const struct format *const formats[] = {
	[BCTR_FORMAT_DEFAULT] = &bctr_text_format,
	[BCTR_FORMAT_TEXT] = &bctr_text_format,
	[BCTR_FORMAT_CSV] = &bctr_csv_format,
	[BCTR_FORMAT_JSON] = &bctr_json_format,
	[BCTR_FORMAT_PROMETHEUS] = &bctr_prometheus_format,
	[BCTR_FORMAT_GRAAL] = &bctr_graal_format,
};

static bool has_extension(const struct format *format, const char *extension)
{
	for (size_t i = 0; i < ARRAY_SIZE(format->extensions); i++)
		if (format->extensions[i] &&
		    !strcasecmp(format->extensions[i], extension))
			return true;
	return false;
}

const struct format *bctr_format_for(enum bctr_format id, const char *path)
{
	const char *extension = path ? strrchr(path, '.') : NULL;

	if ((size_t)id >= ARRAY_SIZE(formats)) {
		bctr_explain("%d is not a format", (int)id);
		return NULL;
	}
	if (id == BCTR_FORMAT_DEFAULT && extension)
		for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
			if (has_extension(formats[i], extension))
				return formats[i];
	return formats[id];
}

const char *bctr_reason_name(enum bctr_reason reason)
{
	static const char *const names[] = {
		[BCTR_REASON_REQUEST] = "request",
		[BCTR_REASON_SIGNAL] = "signal",
		[BCTR_REASON_INTERVAL] = "interval",
		[BCTR_REASON_WINDOW] = "window",
		[BCTR_REASON_EXIT] = "exit",
	};

	return names[reason];
}

const char *bctr_status_name(enum bctr_event_status status)
{
	static const char *const names[] = {
		[BCTR_EVENT_OK] = "ok",
		[BCTR_EVENT_SCALED] = "scaled",
		[BCTR_EVENT_PARTIAL] = "partial",
		[BCTR_EVENT_UNAVAILABLE] = "unavailable",
	};

	return names[status];
}

const char *bctr_cell_name(enum bctr_cell cell)
{
	static const char *const names[] = {
		[BCTR_CELL_NONE] = "",
		[BCTR_CELL_FAMILY] = "family",
		[BCTR_CELL_HISTOGRAM] = "histogram",
		[BCTR_CELL_TYPE_PROFILE] = "type_profile",
		[BCTR_CELL_DISTRIBUTION] = "distribution",
		[BCTR_CELL_SUM] = "sum",
	};

	return names[cell];
}

void bctr_put_mean(FILE *out, const char *before, double mean)
{
	uint64_t thousandths = mean < 1e15 ? nearest(mean * 1000) : 0;

	if (thousandths % 1000)
		fprintf(out, "%s%" PRIu64 ".%03" PRIu64, before,
			thousandths / 1000, thousandths % 1000);
	else
		fprintf(out, "%s%.0f", before, mean);
}

void bctr_put_quoted(FILE *out, const char *text, const char *specials,
		     char escape)
{
	putc_unlocked('"', out);
	while (*text) {
		size_t plain = strcspn(text, specials);

		fwrite_unlocked(text, 1, plain, out);
		text += plain;
		if (*text) {
			putc_unlocked(escape, out);
			putc_unlocked(*text++, out);
		}
	}
	putc_unlocked('"', out);
}

static int write_locked(FILE *stream, const struct format *format,
			const struct bctr_snapshot *snapshot,
			const struct bctr_write_options *options)
{
	int err;

	errno = EIO;
	if (format->header && !(options->flags & BCTR_WRITE_NO_HEADER))
		fputs(format->header, stream);
	err = format->write(stream, snapshot, options);
	if (err || (fflush(stream) == 0 && !ferror(stream)))
		return err;
	err = errno;
	return bctr_fail(err, "cannot write the snapshot: %s", strerror(err));
}

int bctr_snapshot_write(const struct bctr_snapshot *snapshot, FILE *stream,
			const struct bctr_write_options *given)
{
	struct bctr_write_options options;
	const struct format *format;
	int err, cancel;

	if (!snapshot || !stream)
		return bctr_fail_null(snapshot ? "the stream" : "the snapshot");
	err = bctr_read_sized(&options, given, reserved, "write options") ?:
		      bctr_check_flags(options.flags, BCTR_WRITE_NO_HEADER,
				       options.reserved, "write options");
	err = err ?: bctr_snapshot_complete(snapshot);
	if (err)
		return err;
	format = bctr_format_for(options.format, NULL);
	if (!format)
		return -EINVAL;
	cancel = forbid_cancel();
	flockfile(stream);
	err = write_locked(stream, format, snapshot, &options);
	funlockfile(stream);
	restore_cancel(cancel);
	return err;
}
