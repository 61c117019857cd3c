// SPDX-License-Identifier: MIT
/* Ranks each measure's counts three ways: by cell, by scope and by line. */
#include "tools/report/html/scopes.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MEASURES 24
#define MAX_ROWS 100
#define MAX_FILES 8
#define MAX_LINES 200
#define MAX_SHORT_TEXT 256

typedef int order(const void *left, const void *right);

static int by_scope(const void *left, const void *right)
{
	const struct count *a = left, *b = right;

	return descending((uintptr_t)b->scope, (uintptr_t)a->scope);
}

static int by_file(const void *left, const void *right)
{
	const struct count *a = left, *b = right;

	return strcmp(a->file, b->file);
}

static int by_line(const void *left, const void *right)
{
	const struct count *a = left, *b = right;

	return by_file(a, b) ?: descending(b->line, a->line);
}

static int by_total(const void *left, const void *right)
{
	const struct count *a = left, *b = right;

	return descending(a->total, b->total) ?: by_scope(a, b);
}

static bool in_scope(const struct count *count)
{
	return count->scope;
}

static bool is_cell(const struct count *count)
{
	return count->scope && count->label;
}

static bool has_line(const struct count *count)
{
	return count->file && count->line;
}

/* Takes the wanted counts, adds up like ones, and puts the largest first. */
static size_t rank(struct count *ranked, const struct measure *measure,
		   bool (*wanted)(const struct count *), order *like)
{
	size_t n = 0, kept = 0;

	for (size_t i = 0; i < measure->n; i++)
		if (wanted(&measure->counts[i]))
			ranked[n++] = measure->counts[i];
	if (like)
		qsort(ranked, n, sizeof(*ranked), like);
	for (size_t i = 0; i < n; i++) {
		if (like && kept && !like(&ranked[kept - 1], &ranked[i]))
			ranked[kept - 1].total += ranked[i].total;
		else
			ranked[kept++] = ranked[i];
	}
	qsort(ranked, kept, sizeof(*ranked), by_total);
	return kept;
}

static void put_rows(struct data *data, const struct count *counts, size_t n,
		     bool of_cells)
{
	struct list list = list_begin(data, of_cells ? "cells" : "scopes",
				      MAX_ROWS, 20 * KB);

	for (size_t i = 0; i < n && list_next(&list); i++) {
		const struct scope *scope = counts[i].scope;
		const char *file = of_cells ? counts[i].file :
					      scope->info->file;

		put_text(data, "name", scope->info->name);
		if (of_cells)
			put_text(data, "label", counts[i].label);
		if (scope->parent)
			put_text(data, "parent", scope->parent->info->name);
		if (scope->info->id &&
		    scope->info->flags & BCTR_SCOPE_INFO_RELEASED)
			put_flag(data, "released", true);
		put_text(data, "file", file ?: "");
		put_integer(data, "line",
			    of_cells ? counts[i].line : scope->info->line);
		put_count(data, "total", counts[i].total);
	}
	list_end(&list, n);
}

/* The hottest files, each with its hottest lines. */
static void put_files(struct data *data, const struct measure *measure,
		      struct count *ranked, const char *folder)
{
	struct list list = list_begin(data, "files", MAX_FILES, 50 * KB);
	size_t n_files = rank(ranked, measure, has_line, by_file), n_lines;
	struct count files[MAX_FILES], lines[MAX_LINES];

	memcpy(files, ranked, min_size(n_files, MAX_FILES) * sizeof(*files));
	n_lines = rank(ranked, measure, has_line, by_line);
	for (size_t i = 0; i < n_files && list_next(&list); i++) {
		size_t n = 0, all = 0;

		for (size_t j = 0; j < n_lines; j++)
			if (!by_file(&files[i], &ranked[j]) &&
			    all++ < MAX_LINES)
				lines[n++] = ranked[j];
		qsort(lines, n, sizeof(*lines), by_line);
		put_text(data, "name", files[i].file);
		put_count(data, "total", files[i].total);
		put_count(data, "colder", all - n);
		put_source(data, folder, lines, n, 70 * KB);
	}
	list_end(&list, n_files);
}

static enum status put_measure(struct data *data, const struct measure *measure,
			       const char *folder)
{
	struct count *ranked = calloc(measure->n, sizeof(*ranked));

	if (!ranked)
		return fail("out of memory");
	put_count(data, "shown_total", measure->total);
	put_flag(data, "inexact", measure->inexact);
	put_rows(data, ranked, rank(ranked, measure, in_scope, by_scope),
		 false);
	put_rows(data, ranked, rank(ranked, measure, is_cell, NULL), true);
	put_files(data, measure, ranked, folder);
	free(ranked);
	return STATUS_OK;
}

enum status put_scopes(struct data *data, const struct totals *totals,
		       const char *folder)
{
	struct list list = list_begin(data, "scopes", MAX_MEASURES, 300 * KB);
	struct measures measures = { 0 }, wholes = { 0 };
	enum status status = measures_gather(&measures, totals->shown);
	size_t n = 0;

	if (!status && totals->whole != totals->shown)
		status = measures_gather(&wholes, totals->whole);
	data->max_text = MAX_SHORT_TEXT;
	for (size_t i = 0; !status && i < measures.all.n; i++) {
		const struct measure *measure = measures.all.entries[i];
		const struct measure *whole =
			by_name_find(&wholes.all, &measure->key) ?: measure;

		n += measure->has_scopes;
		if (!measure->has_scopes || !list_next(&list))
			continue;
		put_name(data, totals->whole, measure->key.group,
			 measure->key.name);
		put_count(data, "total", whole->total);
		status = put_measure(data, measure, folder);
	}
	data->max_text = 0;
	list_end(&list, n);
	put_flag(data, "has_source", folder);
	measures_clear(&wholes);
	measures_clear(&measures);
	return status;
}
