// SPDX-License-Identifier: MIT
// Tables that sort and filter. A column has a title, a key to sort by (none if
// it does not sort), and what to show for a row.
/* global element, userText, exact, percent, plural, matcher */
/* exported filterBox, textColumn, countColumn, numberColumn, shareColumn, table */
"use strict";

const MORE_ROWS = 500;

function filterBox(onInput) {
	const input = element("input", { type: "search", spellcheck: "false",
		placeholder: "words to find, -words to drop" });

	input.addEventListener("input", onInput);
	return [element("label", {}, "Filter", input), input];
}

function textColumn(title, key, extra = () => null) {
	return { title, key, show: row => [userText(key(row)), extra(row)] };
}

// A row may lack the number. It then shows a dash, and sorts last either way.
function numberColumn(title, key, format) {
	return { title, key, numeric: true,
		show: row => key(row) === undefined ? "–" : format(key(row)) };
}

function countColumn(title, field) {
	return numberColumn(title, row => field in row ? BigInt(row[field]) : undefined,
		exact.format);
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

// The rows come in descending order of the column `sortedBy`, if it is given.
// `searchText` gives the text that the filter looks in.
function table(title, columns, allRows, { sortedBy, searchText, firstRows = 25 } = {}) {
	const align = column => column.numeric ? { class: "number" } : {};
	const body = element("tbody", {});
	const status = element("span", { class: "note", role: "status" });
	const more = element("button", { class: "more" }, "Show more");
	const [label, filter] = filterBox(update);
	const heads = columns.map(head);
	let rows = allRows;
	let limit = firstRows;

	function head(column) {
		const button = column.key && element("button", {}, column.title);
		const cell = element("th", { scope: "col", ...align(column) },
			button || column.title);

		if (column.title === sortedBy)
			cell.setAttribute("aria-sort", "descending");
		if (button)
			button.addEventListener("click", () => sort(column, cell));
		return cell;
	}

	function sort(column, cell) {
		const order = cell.getAttribute("aria-sort");
		const descending = order ? order === "ascending" : column.numeric;

		heads.forEach(other => other.removeAttribute("aria-sort"));
		cell.setAttribute("aria-sort", descending ? "descending" : "ascending");
		rows = sorted(allRows, column, descending);
		update();
	}

	function update() {
		const matches = matcher(filter.value);
		const found = searchText ? rows.filter(row => matches(searchText(row))) : rows;

		body.replaceChildren(...found.slice(0, limit).map(row =>
			element("tr", {}, columns.map(column =>
				element("td", align(column), column.show(row))))));
		more.hidden = found.length <= limit;
		status.textContent = `${exact.format(body.rows.length)} of ` +
			plural(found.length, "row") + (filter.value ? " found" : "");
	}

	more.addEventListener("click", () => {
		limit += MORE_ROWS;
		update();
	});
	update();
	return [
		searchText && element("div", { class: "controls" }, label, status),
		element("div", { class: "scroll" },
			element("table", { "aria-label": title },
				element("thead", {}, element("tr", {}, heads)), body)),
		more,
	];
}
