// SPDX-License-Identifier: MIT
// Tables that sort and filter. A column has a title, a key to sort by (none if
// it does not sort), and what to show for a row.
/* global element, userText, exact, percent, plural, total, baseUnit, setting, watch, choose,
   filterBox, select */
/* exported textColumn, countColumn, numberColumn, shareColumn, table */
"use strict";

const MORE_ROWS = 500;

function textColumn(title, key, extra = () => null) {
	return { title, key, show: row => [userText(key(row)), extra(row)] };
}

// A row may lack the number. It then shows a dash, and sorts last either way.
function numberColumn(title, key, format) {
	return { title, key, numeric: true,
		show: row => key(row) === undefined ? "–" : format(key(row), row.unit) };
}

// Times sort by how long they are, whatever their units.
function countColumn(title, field, format = total) {
	return { ...numberColumn(title, row => row[field], format),
		key: row => field in row ?
			BigInt(row[field]) * BigInt(baseUnit(row.unit)[1]) : undefined };
}

const shareColumn = (title, key) => numberColumn(title, key, percent);

function sorted(rows, column, descending) {
	const ascending = column.numeric ? (a, b) => (a > b) - (a < b) :
		new Intl.Collator("en", { numeric: true }).compare;
	const compare = (a, b) => (a === undefined) - (b === undefined) ||
		(descending ? ascending(b, a) : ascending(a, b));

	return rows.map(row => [column.key(row), row])
		.sort(([a], [b]) => compare(a, b)).map(([, row]) => row);
}

// `id` starts the keys of its settings. A column may be false, and is then left
// out. `sortedBy` is the title that it starts in descending order of, and
// `namesIn` gives the texts of a row that the filter looks in.
function table(id, title, allColumns, rows, { sortedBy, namesIn, firstRows = 25 } = {}) {
	const [FILTER, SORT, ROWS] = ["filter", "sort", "rows"].map(key => `${id}.${key}`);
	const columns = allColumns.filter(column => column);
	const align = column => column.numeric ? { class: "number" } : {};
	const body = element("tbody", {});
	const status = element("span", { class: "note", role: "status" });
	const more = element("button", { class: "more" });
	const heads = columns.map(head);
	const orders = new Map(columns.filter(column => column.key).flatMap(column =>
		[[column.title, [column, false]], ["-" + column.title, [column, true]]]));
	const order = () => orders.get(setting(SORT)) || orders.get("-" + sortedBy) || [];

	function head(column) {
		const button = column.key && element("button", {}, column.title);

		if (button)
			button.addEventListener("click", () => {
				const [by, descending] = order();
				const down = by === column ? !descending : column.numeric;

				choose(button, SORT, (down ? "-" : "") + column.title);
			});
		return element("th", { scope: "col", ...align(column) }, button || column.title);
	}

	function draw() {
		const [by, descending] = order();
		const found = namesIn ? select(setting(FILTER), rows, namesIn) : rows;
		const shown = (by ? sorted(found, by, descending) : found)
			.slice(0, Math.max(Number(setting(ROWS)) || 0, firstRows));

		heads.forEach((cell, i) => columns[i] === by ?
			cell.setAttribute("aria-sort", descending ? "descending" : "ascending") :
			cell.removeAttribute("aria-sort"));
		// On a narrow screen, each cell stands under its own title.
		body.replaceChildren(...shown.map(row => element("tr", {}, columns.map(column =>
			element("td", { ...align(column), "data-title": column.title },
				column.show(row))))));
		more.hidden = found.length === shown.length;
		more.textContent = `Show more (${exact.format(found.length - shown.length)} left)`;
		status.textContent = `${exact.format(shown.length)} of ` +
			plural(found.length, "row") + (setting(FILTER) && " found");
	}

	more.addEventListener("click",
		() => choose(more, ROWS, String(body.rows.length + MORE_ROWS)));
	watch([FILTER, SORT, ROWS], draw);
	return [
		namesIn && element("div", { class: "controls" }, filterBox(FILTER), status),
		element("table", { class: "rows", "aria-label": title },
			element("thead", {}, element("tr", {}, heads)), body),
		more,
	];
}
