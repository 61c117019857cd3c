// SPDX-License-Identifier: MIT
/*
 * The page is a template, with its data in the place of a marker.
 *
 * It stays under 5 MB because every list has a limit of bytes, which it passes
 * by one row at most. The limits come to 3.3 MB, the largest rows to 0.9 MB,
 * and the template, with the largest Chart.js that configure takes, to 0.7 MB.
 */
#include "lib/base/text_stream.h"
#include "tools/common/merge.h"
#include "tools/common/metric.h"
#include "tools/report/html.h"
#include "tools/report/html/history.h"
#include "tools/report/html/profile.h"
#include "tools/report/html/scopes.h"

#include <stdlib.h>
#include <string.h>

#define MARKER "@DATA@"
#define MAX_FILES 8
#define MAX_NOTES 40
#define MAX_PROFILES 16

/* Made by embed.sh. */
extern const unsigned char html_template[];

struct html {
	char *const *files;
	size_t n_files;
	char *source;
	struct merge *merge;
	struct history history;

	/* Profiles are only borrowed, so their list is written to memory. */
	struct data profile_data;
	struct list profiles;
	uint64_t n_profiles;
	struct text profile_json;
};

struct html *html_begin(char *const *files, size_t n_files, const char *source)
{
	struct html *html = calloc(1, sizeof(*html));

	if (html)
		html->profile_data.out = text_open(&html->profile_json);
	if (!html || !html->profile_data.out) {
		report("out of memory");
		free(html);
		return NULL;
	}
	html->files = files;
	html->n_files = n_files;
	html->profiles =
		list_begin(&html->profile_data, NULL, MAX_PROFILES, 300 * KB);
	html->merge = merge_new(NULL);
	html->source = source ? source_folder(source) : NULL;
	if (html->merge && (html->source || !source))
		return html;
	html_free(html);
	return NULL;
}

enum status html_add_dump(struct html *html, const struct bctr_snapshot *dump)
{
	struct bctr_snapshot *copy;

	if (history_add(&html->history, dump))
		return STATUS_FAILED;
	if (bctr_snapshot_copy(dump, &copy))
		return fail("%s", bctr_last_error());
	return merge_add(html->merge, copy);
}

void html_add_profile(struct html *html, const struct members *profile)
{
	html->n_profiles++;
	if (list_next(&html->profiles))
		put_profile(&html->profile_data, profile);
}

static void put_files(struct data *data, const struct html *html)
{
	struct list list = list_begin(data, "files", MAX_FILES, KB);

	for (size_t i = 0; i < html->n_files && list_next(&list); i++)
		put_text(data, "name",
			 strcmp(html->files[i], "-") ? html->files[i] :
						       "standard input");
	list_end(&list, html->n_files);
}

static void put_notes(struct data *data, const struct bctr_snapshot *sum)
{
	struct list list = list_begin(data, "notes", MAX_NOTES, 20 * KB);
	size_t n = 0;

	for_each_note(note, sum) {
		n++;
		if (list_next(&list)) {
			put_text(data, "name", note->name);
			put_text(data, "text", note->text);
		}
	}
	list_end(&list, n);
}

static enum status put_data(struct data *data, const struct html *html,
			    const struct bctr_snapshot *sum)
{
	put_open(data, NULL, '{');
	put_files(data, html);
	put_count(data, "processes", merge_counts(html->merge).processes);
	put_count(data, "runs", merge_counts(html->merge).runs);
	put_count(data, "running", merge_counts(html->merge).running);
	put_count(data, "refused", bctr_snapshot_get_info(sum)->refused);
	put_notes(data, sum);
	put_history(data, &html->history, sum);
	put_json(data, "profiles", html->profile_json.bytes);
	if (put_counters(data, &html->history, sum) ||
	    put_scopes(data, sum, html->source))
		return STATUS_FAILED;
	put_close(data, '}');
	return STATUS_OK;
}

enum status html_finish(struct html *html, FILE *out)
{
	const char *template = (const char *)html_template;
	const char *marker = strstr(template, MARKER);
	struct data data = { .out = out };
	struct bctr_snapshot *sum;
	enum status status;

	list_end(&html->profiles, html->n_profiles);
	if (fflush(html->profile_data.out) || ferror(html->profile_data.out))
		return fail("out of memory");
	if (merge_sum(html->merge, 1, BCTR_REASON_EXIT, &sum))
		return STATUS_FAILED;
	if (merge_counts(html->merge).runs > 1)
		report(SUMMED_RUNS, merge_counts(html->merge).runs);
	fwrite(template, 1, marker - template, out);
	status = put_data(&data, html, sum);
	fputs(marker + strlen(MARKER), out);
	bctr_snapshot_free(sum);
	return status;
}

void html_free(struct html *html)
{
	if (!html)
		return;
	fclose(html->profile_data.out);
	free(html->source);
	free(html->profile_json.bytes);
	history_clear(&html->history);
	merge_free(html->merge);
	free(html);
}
