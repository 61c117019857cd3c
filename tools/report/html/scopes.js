// SPDX-License-Identifier: MIT
// One name in a group's scopes: the hottest scopes, cells and source lines.
/* global element, userText, note, warning, mark, exact, percent, plural, fraction,
   fullName, table, textColumn, countColumn, shareColumn, FIRST_ROWS */
/* exported scopesCard */
"use strict";

const sourceOf = row => row.file + (row.file && row.line ? ":" + row.line : "");

function hottest(title, list, whole) {
	const has = key => list.rows.some(row => row[key]);
	const searchText = row => [row.name, row.label, row.parent, sourceOf(row)].join(" ");

	return list.rows.length ? [
		element("h4", {}, title),
		list.hidden && note(`Not shown: ${plural(list.hidden, "colder row")}.`),
		...table(title, [
			textColumn("Scope", row => row.name, row => row.released && mark("released")),
			has("label") && textColumn("Cell", row => row.label),
			has("parent") && textColumn("Within", row => row.parent || ""),
			has("file") && textColumn("Source", sourceOf),
			countColumn("Count", "total"),
			shareColumn("Share", row => fraction(row.total, whole)),
		].filter(column => column), list.rows, { sortedBy: "Count", firstRows: FIRST_ROWS,
			searchText: list.rows.length > FIRST_ROWS && searchText }),
	] : [];
}

function listing(file, whole, most, hasSource) {
	const { rows } = file.lines;
	const hidden = Number(file.colder) + file.lines.hidden;
	// By the root, so that lukewarm lines show too.
	const heat = row => Math.sqrt(fraction(row.total || 0, most)).toFixed(3);
	const line = (row, i) => element("tr", { style: `--heat: ${heat(row)}`,
		class: i && rows[i - 1].line + 1 < row.line ? "gap" : "" },
	element("td", { class: "number" }, row.total && exact.format(BigInt(row.total))),
	element("td", { class: "number" }, String(row.line)),
	element("td", {}, row.text));

	return [
		element("h4", {}, userText(file.name)),
		note(`${percent(fraction(file.total, whole))} of the count.`,
			hidden && ` Not shown: ${plural(hidden, "more counted line")}.`,
			rows.every(row => !("text" in row)) && (hasSource ?
				" It is not among the text files in the folder of --source." :
				" To see the text, make the report with --source FOLDER.")),
		element("div", { class: "scroll" },
			element("table", { class: "source", "aria-label": "Source" }, rows.map(line))),
	];
}

// Only the first of each group starts open.
function scopesCard(measure, measures, hasSource) {
	const { files, total } = measure;
	const most = Math.max(...files.rows.flatMap(
		file => file.lines.rows.map(row => Number(row.total || 0))));
	const isFirst = measure === measures.find(other => other.group === measure.group);

	return element("details", { class: "card", ...isFirst && { open: "" } },
		element("summary", {}, element("h3", {}, userText(fullName(measure))),
			element("span", { class: "note" }, ` ${exact.format(BigInt(total))} in all`)),
		measure.inexact && warning("Some of these counts are not exact."),
		hottest("Scopes", measure.scopes, total),
		hottest("Cells", measure.cells, total),
		files.rows.flatMap(file => listing(file, total, most, hasSource)),
		files.hidden && note(`Not shown: ${plural(files.hidden, "colder file")}.`));
}
