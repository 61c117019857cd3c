// SPDX-License-Identifier: MIT
/*
 * The page is a template, with its data in the place of a marker.
 *
 * It stays under 5 MB because every list has a limit of bytes, which it passes
 * by one row at most. The limits come to 3.25 MB, the largest rows to 1.1 MB,
 * and the template, with the largest Chart.js that configure takes, to 0.65 MB.
 */
#include "lib/base/text_stream.h"
#include "tools/common/merge.h"
#include "tools/common/metric.h"
#include "tools/report/html.h"
#include "tools/report/html/history.h"
#include "tools/report/html/profile.h"
#include "tools/report/html/scopes.h"
#include "tools/report/html/windows.h"

#include <stdlib.h>
#include <string.h>

#define MARKER "@DATA@"
#define MAX_FILES 8
#define MAX_NOTES 40
#define MAX_PROFILES 16
#define MAX_RUNS 200

/* Made by embed.sh. */
extern const unsigned char html_template[];

/* A list that is written to memory, as what its rows are of is only borrowed.
 */
struct early_list {
	struct text json;
	struct data data;
	struct list list;
	uint64_t all;
};

struct html {
	const struct conversion *conversion;
	char *source;
	struct merge *merge;
	struct history history;
	struct windows windows;
	struct early_list profiles, runs;
};

static enum status early_begin(struct early_list *early, size_t max_rows,
			       size_t max_bytes)
{
	early->data.out = text_open(&early->json);
	if (!early->data.out)
		return fail("out of memory");
	early->list = list_begin(&early->data, NULL, max_rows, max_bytes);
	return STATUS_OK;
}

static bool early_next(struct early_list *early)
{
	early->all++;
	return list_next(&early->list);
}

static enum status early_end(struct early_list *early)
{
	list_end(&early->list, early->all);
	if (fflush(early->data.out) || early->json.is_short)
		return fail("out of memory");
	return STATUS_OK;
}

static void early_clear(struct early_list *early)
{
	if (early->data.out)
		fclose(early->data.out);
	free(early->json.bytes);
}

struct html *html_begin(const struct conversion *conversion)
{
	struct html *html = calloc(1, sizeof(*html));
	const char *source = conversion->source;

	if (!html) {
		report("out of memory");
		return NULL;
	}
	html->conversion = conversion;
	html->merge = merge_new(NULL);
	html->source = source ? source_folder(source) : NULL;
	if (html->merge && (html->source || !source) &&
	    !early_begin(&html->profiles, MAX_PROFILES, 300 * KB) &&
	    !early_begin(&html->runs, MAX_RUNS, 50 * KB))
		return html;
	html_free(html);
	return NULL;
}

static void put_notes(struct data *data, const struct bctr_snapshot *dump,
		      size_t max_bytes)
{
	struct list list = list_begin(data, "notes", MAX_NOTES, max_bytes);
	size_t n = 0;

	for_each_note(note, dump) {
		n++;
		if (list_next(&list)) {
			put_text(data, "name", note->name);
			put_text(data, "text", note->text);
		}
	}
	list_end(&list, n);
}

/* What a run, or the sum of all, says of itself. */
static void put_run(struct data *data, const struct bctr_snapshot *dump,
		    size_t max_bytes)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);

	put_count(data, "wall_ns", info->elapsed_ns);
	if (info->cpu_ns)
		put_count(data, "cpu_ns", info->cpu_ns);
	if (info->peak_bytes)
		put_count(data, "peak_bytes", info->peak_bytes);
	put_notes(data, dump, max_bytes);
}

enum status html_add_dump(struct html *html, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct bctr_snapshot *copy;

	if (info->window || info->reason == BCTR_REASON_WINDOW)
		return windows_add(&html->windows, info->window ?: "",
				   info->interval_ns);
	if (is_whole_run(dump) && early_next(&html->runs))
		put_run(&html->runs.data, dump, 5 * KB);
	if (bctr_snapshot_copy(dump, &copy))
		return fail("%s", bctr_last_error());
	return merge_add(html->merge, copy) ?:
					      history_add(&html->history, dump,
							  html->conversion->filter);
}

void html_add_profile(struct html *html, const struct members *profile)
{
	if (early_next(&html->profiles))
		put_profile(&html->profiles.data, profile);
}

static void put_files(struct data *data, char *const *files, size_t n)
{
	struct list list = list_begin(data, "files", MAX_FILES, KB);

	for (size_t i = 0; i < n && list_next(&list); i++)
		put_text(data, "name",
			 strcmp(files[i], "-") ? files[i] : "standard input");
	list_end(&list, n);
}

static enum status put_data(struct data *data, struct html *html,
			    const struct totals *totals)
{
	const struct conversion *conversion = html->conversion;

	put_open(data, NULL, '{');
	put_files(data, conversion->files, conversion->n_files);
	put_text(data, "filter", conversion->filter ?: "");
	put_count(data, "processes", merge_counts(html->merge).processes);
	put_count(data, "runs", merge_counts(html->merge).runs);
	put_count(data, "running", merge_counts(html->merge).running);
	put_count(data, "refused",
		  bctr_snapshot_get_info(totals->whole)->refused);
	put_run(data, totals->whole, 20 * KB);
	put_json(data, "whole_runs", html->runs.json.bytes);
	put_json(data, "profiles", html->profiles.json.bytes);
	put_windows(data, &html->windows);
	if (put_history(data, &html->history, totals->shown) ||
	    put_counters(data, &html->history, totals) ||
	    put_distributions(data, totals) ||
	    put_scopes(data, totals, html->source))
		return STATUS_FAILED;
	put_close(data, '}');
	return STATUS_OK;
}

enum status html_finish(struct html *html, FILE *out)
{
	const char *template = (const char *)html_template;
	const char *marker = strstr(template, MARKER);
	const char *filter = html->conversion->filter;
	struct bctr_snapshot *sum, *filtered = NULL;
	struct data data = { .out = out };
	enum status status = STATUS_OK;

	if (early_end(&html->profiles) || early_end(&html->runs) ||
	    merge_sum(html->merge, 1, BCTR_REASON_EXIT, &sum))
		return STATUS_FAILED;
	if (merge_counts(html->merge).runs > 1)
		report(SUMMED_RUNS, merge_counts(html->merge).runs);
	if (filter)
		status = bctr_snapshot_copy(sum, &filtered) ?
				 fail("%s", bctr_last_error()) :
				 apply_filter(filtered, filter);
	if (!status) {
		fwrite(template, 1, marker - template, out);
		status = put_data(&data, html,
				  &(struct totals){ sum, filtered ?: sum });
		fputs(marker + strlen(MARKER), out);
	}
	bctr_snapshot_free(filtered);
	bctr_snapshot_free(sum);
	return status;
}

void html_free(struct html *html)
{
	if (!html)
		return;
	early_clear(&html->profiles);
	early_clear(&html->runs);
	free(html->source);
	by_name_clear(&html->windows.names);
	history_clear(&html->history);
	merge_free(html->merge);
	free(html);
}
