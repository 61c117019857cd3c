// SPDX-License-Identifier: MIT
/* The table of distributions, in text. */
#include "lib/base/units.h"
#include "lib/format/text.h"
#include "lib/snapshot/summary.h"

struct summary_table {
	struct page *page;
	bool has_title;
};

/* Units that are not scaled are long, and are named once, after the name. */
static void put_amount(FILE *out, const char *mark, double amount,
		       const char *unit)
{
	char text[AMOUNT_SIZE + 1];

	amount_text(stpcpy(text, mark), amount, is_scaled(unit) ? unit : "");
	fprintf(out, " %9s", text);
}

static int put_summary(const struct summaries *both, void *arg)
{
	struct summary_table *table = arg;
	struct page *page = table->page;
	const struct bctr_summary *of = page->by_delta ? &both->deltas :
							 &both->totals;
	const char *rough = of->cell == BCTR_CELL_HISTOGRAM ? "~" : "";
	const char *estimated = of->flags & BCTR_SUMMARY_ESTIMATED ? "~" : "";

	if (!of->count)
		return 0;
	if (!table->has_title)
		fprintf(page->out,
			"%*s %9s %9s %9s %9s %9s %9s  distributions\n",
			page->width, "count", "mean", "p50", "p90", "p99",
			"max", "sum");
	table->has_title = true;
	fprintf(page->out, "%*" PRIu64, page->width, of->count);
	put_amount(page->out, estimated, of->mean, of->unit);
	put_amount(page->out, rough, of->p50, of->unit);
	put_amount(page->out, rough, of->p90, of->unit);
	put_amount(page->out, rough, of->p99, of->unit);
	put_amount(page->out, rough, of->max, of->unit);
	put_amount(page->out, estimated,
		   *estimated ? of->mean * of->count : of->sum, of->unit);
	bctr_text_put(page->out, "    ", of->group, "");
	bctr_text_put(page->out, "/", of->name, "");
	if (*of->unit && !is_scaled(of->unit))
		bctr_text_put(page->out, " (", of->unit, ")");
	if (of->flags & BCTR_SUMMARY_INEXACT) {
		fputs_unlocked(" (inexact)", page->out);
		page->any_inexact = true;
	}
	bctr_text_end_line(page, of->group, of->name);
	return 0;
}

int bctr_text_put_summaries(struct page *page)
{
	struct summary_table table = { .page = page };

	return bctr_each_summaries(page->part, put_summary, &table);
}
