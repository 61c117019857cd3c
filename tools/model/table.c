// SPDX-License-Identifier: MIT
/* A model's names are letters, digits and '_', so they need no quoting. */
#include "tools/common/terminal.h"
#include "tools/common/words.h"
#include "tools/model/rows.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Rows are not kept, so widths are fixed. A larger number shifts its row. */
#define ROW_WIDTH 5
#define CELL_WIDTH 13

#define SCHEMA 1
#define UNDEFINED "undefined"

static bool has_phases(const struct model *model)
{
	for (size_t i = 0; i < model->n_columns; i++)
		if (model->columns[i]->is_phase)
			return true;
	return false;
}

static void put_cell(const struct formula *column, const char *text)
{
	int width = strlen(column->name);

	printf(" %*s", width < CELL_WIDTH ? CELL_WIDTH : width + 1, text);
}

static void put_rounded(const struct formula *column)
{
	double value = column->value;
	char text[32];

	if (isnan(value))
		snprintf(text, sizeof(text), UNDEFINED);
	else if (fabs(value) >= 1000 && fabs(value) < 1e20)
		snprintf(text, sizeof(text), "%.0f", value);
	else
		snprintf(text, sizeof(text), "%.4g", value);
	put_cell(column, text);
}

static void put_share_line(const struct model *model)
{
	size_t n = model->n_columns;

	while (!model->columns[n - 1]->is_phase)
		n--;
	printf("%*s %*s", ROW_WIDTH, "Share", CELL_WIDTH, "");
	for (size_t i = 0; i < n; i++) {
		const struct formula *column = model->columns[i];
		double share = model_share(model, column);
		char text[DBL_MAX_10_EXP + 8] = UNDEFINED;

		if (!isnan(share))
			snprintf(text, sizeof(text), "%.1f%%", 100 * share);
		put_cell(column, column->is_phase ? text : "");
	}
	putchar('\n');
}

static void print_text(const struct table *table, struct row row)
{
	const struct model *model = table->model;

	if (row.number == 1) {
		printf("%*s %*s", ROW_WIDTH, "row", CELL_WIDTH, "start");
		for (size_t i = 0; i < model->n_columns; i++)
			put_cell(model->columns[i], model->columns[i]->name);
		puts(model->rows & ROWS_WINDOWS ? "  window" : "");
	}
	if (row.number)
		printf("%*" PRIu64 " %*" PRIu64, ROW_WIDTH, row.number,
		       CELL_WIDTH, row.start);
	else
		printf("%*s %*s", ROW_WIDTH, "Total", CELL_WIDTH, "");
	for (size_t i = 0; i < model->n_columns; i++)
		put_rounded(model->columns[i]);
	/* Last, as it has any length. */
	if (row.info && row.info->window) {
		fputs("  ", stdout);
		put_safe_text(stdout, row.info->window);
	}
	putchar('\n');
	if ((table->shares || !row.number) && has_phases(model))
		put_share_line(model);
}

/* 17 digits read back as the same double. */
static void put_exact(double value, const char *undefined)
{
	if (isnan(value))
		fputs(undefined, stdout);
	else
		printf("%.17g", value);
}

static void put_csv_header(const struct table *table)
{
	const struct model *model = table->model;

	fputs("row,start", stdout);
	for (size_t i = 0; i < model->n_columns; i++)
		printf(",%s", model->columns[i]->name);
	for (size_t i = 0; table->shares && i < model->n_columns; i++)
		if (model->columns[i]->is_phase)
			printf(",%s.share", model->columns[i]->name);
	putchar('\n');
}

static void print_csv(const struct table *table, struct row row)
{
	const struct model *model = table->model;

	if (row.number == 1)
		put_csv_header(table);
	if (row.number)
		printf("%" PRIu64 ",%" PRIu64, row.number, row.start);
	else
		fputs("Total,", stdout);
	for (size_t i = 0; i < model->n_columns; i++) {
		putchar(',');
		put_exact(model->columns[i]->value, UNDEFINED);
	}
	for (size_t i = 0; table->shares && i < model->n_columns; i++) {
		if (model->columns[i]->is_phase) {
			putchar(',');
			put_exact(model_share(model, model->columns[i]),
				  UNDEFINED);
		}
	}
	putchar('\n');
}

static void put_json_origin(const struct bctr_snapshot_info *info)
{
	printf(",\"reason\":\"%s\",\"window\":", reason_words[info->reason]);
	put_json_string(stdout, info->window);
	fputs(",\"pid\":", stdout);
	put_exact(info->pid ? (double)info->pid : NAN, "null");
}

static void print_json(const struct table *table, struct row row)
{
	const struct model *model = table->model;
	size_t shares = 0, broken = 0;

	printf("{\"schema\":%d,\"row\":", SCHEMA);
	if (row.info) {
		printf("%" PRIu64 ",\"start\":%" PRIu64, row.number, row.start);
		put_json_origin(row.info);
	} else {
		fputs("\"Total\",\"start\":null,\"reason\":null,\"window\":null,\"pid\":null",
		      stdout);
	}
	fputs(",\"values\":{", stdout);
	for (size_t i = 0; i < model->n_columns; i++) {
		printf("%s\"%s\":", i ? "," : "", model->columns[i]->name);
		put_exact(model->columns[i]->value, "null");
	}
	fputs("},\"shares\":{", stdout);
	for (size_t i = 0; i < model->n_columns; i++) {
		if (model->columns[i]->is_phase) {
			printf("%s\"%s\":", shares++ ? "," : "",
			       model->columns[i]->name);
			put_exact(model_share(model, model->columns[i]),
				  "null");
		}
	}
	fputs("},\"broken\":[", stdout);
	for (size_t i = 0; row.number && i < model->n_formulas; i++) {
		const struct formula *formula = &model->formulas[i];

		if (formula->is_invariant && formula->value == 0)
			printf("%s\"%s\"", broken++ ? "," : "", formula->name);
	}
	puts("]}");
}

void table_print(const struct table *table, struct row row)
{
	if (table->format == BCTR_FORMAT_JSON)
		print_json(table, row);
	else if (table->format == BCTR_FORMAT_CSV)
		print_csv(table, row);
	else
		print_text(table, row);
}
