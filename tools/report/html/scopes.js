// SPDX-License-Identifier: MIT
// One name in a group's scopes: the hottest scopes, cells and source lines.
/* global element, userText, note, warning, mark, card, about, exact, percent, plural,
   fraction, inAll, fullName, disclosure, table, textColumn, countColumn, shareColumn,
   FIRST_ROWS */
/* exported scopesCard */
"use strict";

const sourceOf = row => row.file + (row.file && row.line ? ":" + row.line : "");

function hottest(id, title, list, measure) {
	const rows = list.rows.map(row => ({ ...row, unit: measure.unit }));
	const has = key => rows.some(row => row[key]);
	const namesIn = row => [row.name, row.label, row.parent, row.file, sourceOf(row)]
		.filter(name => name);

	return rows.length && [
		element("h4", {}, title),
		list.hidden && note(`Not shown: ${plural(list.hidden, "colder row")}.`),
		table(`${id}.${title.toLowerCase()}`, title, [
			textColumn("Scope", row => row.name, row => row.released && mark("released")),
			has("label") && textColumn("Cell", row => row.label),
			has("parent") && textColumn("Within", row => row.parent || ""),
			has("file") && textColumn("Source", sourceOf),
			countColumn("Count", "total"),
			shareColumn("Share", row => fraction(row.total, measure.total)),
		], rows, { sortedBy: "Count", firstRows: FIRST_ROWS,
			namesIn: rows.length > FIRST_ROWS && namesIn }),
	];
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
		element("table", { class: "source", "aria-label": "Source" }, rows.map(line)),
	];
}

// Only the first of each group starts open.
function scopesCard(measure, measures, hasSource) {
	const id = `scopes${measures.indexOf(measure) + 1}`;
	const { files, total } = measure;
	const most = Math.max(...files.rows.flatMap(
		file => file.lines.rows.map(row => Number(row.total || 0))));
	const isFirst = measure === measures.find(other => other.group === measure.group);

	return card(disclosure(id, isFirst,
		[element("h3", {}, userText(fullName(measure))),
			element("span", { class: "note" }, " ", inAll(measure))],
		about(measure),
		measure.inexact && warning("Some of these counts are not exact."),
		hottest(id, "Scopes", measure.scopes, measure),
		hottest(id, "Cells", measure.cells, measure),
		files.rows.flatMap(file => listing(file, total, most, hasSource)),
		files.hidden && note(`Not shown: ${plural(files.hidden, "colder file")}.`)));
}
