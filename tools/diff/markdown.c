// SPDX-License-Identifier: MIT
/* The comparison as a comment on a pull request. */
#include "tools/common/terminal.h"
#include "tools/diff/table.h"

#include <ctype.h>

/* Of each part, as a comment may hold only some 65,000 characters. */
#define MAX_ROWS 150

/* What is worth a reviewer's time comes first, and the rest is folded away. */
enum part {
	PART_FAILING,
	PART_CHANGED,
	PART_NOISE,
};

static enum part part_of(const struct change *change)
{
	if (change->fails)
		return PART_FAILING;
	if (change->verdict >= VERDICT_CHANGED ||
	    key_of(change)->kind == KIND_RUN ||
	    (change->verdict == VERDICT_UNSURE && change->is_past))
		return PART_CHANGED;
	return PART_NOISE;
}

/* `plain` has the punctuation that needs no entity. */
static void put_escaped(FILE *out, const char *text, const char *plain)
{
	char safe[ROW_NAME_SIZE];

	copy_safe_text(safe, sizeof(safe), text, SIZE_MAX);
	for (const char *c = safe; *c; c++)
		if (ispunct((unsigned char)*c) && !strchr(plain, *c))
			fprintf(out, "&#%d;", *c);
		else
			putc(*c, out);
}

/* As code, in which a name is no markup, link or mention. */
static void put_name(FILE *out, const char *text)
{
	if (strpbrk(text, "`|\\<")) {
		fputs("<code>", out);
		put_escaped(out, text, "/");
		fputs("</code>", out);
	} else if (*text) {
		putc('`', out);
		put_safe_text(out, text);
		putc('`', out);
	}
}

static void put_row(const struct diff *diff, FILE *out,
		    const struct change *change)
{
	const struct cells cells = cells_of(change);
	const char *bold = change->fails ? "**" : "";
	char name[ROW_NAME_SIZE];

	fputs("| ", out);
	put_name(out, row_name(name, change));
	if (diff->n_benchmarks > 1) {
		fputs(" | ", out);
		put_name(out, change->benchmark);
	}
	for (enum column i = 0; i < NOTE; i++) {
		if (i != OLD_SPREAD && i != NEW_SPREAD)
			fputs(" | ", out);
		else if (*cells.text[i])
			putc(' ', out);
		put_escaped(out, cells.text[i], "+-.%");
	}
	fprintf(out, " | %s%s%s", bold, cells.text[NOTE], bold);
	put_remarks(out, diff, change);
	fputs(" |\n", out);
}

static size_t count_rows(const struct diff *diff, enum part part)
{
	size_t n = 0;

	for (size_t i = 0; i < diff->n_changes; i++)
		n += is_shown(diff, &diff->changes[i]) &&
		     part_of(&diff->changes[i]) == part;
	return n;
}

static void put_rows(const struct diff *diff, FILE *out, enum part part)
{
	size_t limit = diff->options->show_same ? SIZE_MAX : MAX_ROWS, n = 0;

	for (size_t i = 0; i < diff->n_changes; i++) {
		const struct change *change = &diff->changes[i];

		if (is_shown(diff, change) && part_of(change) == part &&
		    (key_of(change)->kind == KIND_RUN || ++n <= limit))
			put_row(diff, out, change);
	}
	if (n > limit)
		fprintf(out, "| %zu more%s; `--all` shows them |\n", n - limit,
			part == PART_FAILING ? " that fail" : "");
}

static void put_titles(const struct diff *diff, FILE *out)
{
	bool several = diff->n_benchmarks > 1;

	fprintf(out, "\n| Number |%s Old | New | Change | Percent | |\n",
		several ? " Benchmark |" : "");
	fprintf(out, "|---|%s--:|--:|--:|--:|---|\n", several ? "---|" : "");
}

void diff_put_markdown(const struct diff *diff, FILE *out)
{
	size_t folded = count_rows(diff, PART_NOISE);

	fputs("### benchctr diff", out);
	if (has_threshold(diff->options))
		fputs(diff->fails ? ": fails" : ": passes", out);
	putc('\n', out);
	/* Indented, as they quote the user's text. */
	for (size_t i = 0; diff_finding(diff, i); i++)
		fprintf(out, "%s    %s\n", i ? "" : "\n",
			diff_finding(diff, i));
	fputs("\n- Old: ", out);
	put_input(out, &diff->inputs[OLD], put_name);
	fputs("- New: ", out);
	put_input(out, &diff->inputs[NEW], put_name);
	if (count_rows(diff, PART_FAILING) || count_rows(diff, PART_CHANGED))
		put_titles(diff, out);
	put_rows(diff, out, PART_FAILING);
	put_rows(diff, out, PART_CHANGED);
	if (folded) {
		fprintf(out,
			"\n<details><summary>%zu with no clear change</summary>\n",
			folded);
		put_titles(diff, out);
		put_rows(diff, out, PART_NOISE);
		fputs("\n</details>\n", out);
	}
	put_hidden(out, diff);
}
