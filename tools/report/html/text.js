// SPDX-License-Identifier: MIT
// Elements, and numbers as text. Nothing here or elsewhere parses HTML, which
// is why names stay text. Counts come as strings, and are exact as BigInts.
/* exported element, userText, note, warning, mark, exact, rounded, percent,
   plural, duration, fraction, fullName, matcher */
"use strict";

function element(tag, attributes, ...children) {
	const node = document.createElement(tag);

	for (const [key, value] of Object.entries(attributes))
		node.setAttribute(key, value);
	node.append(...children.flat().filter(child => child));
	return node;
}

const userText = text => element("bdi", {}, text);
const note = (...parts) => element("p", { class: "note" }, ...parts);
const warning = text => element("p", { class: "warning" }, text);
const mark = text => element("span", { class: "mark" }, text);

const exact = new Intl.NumberFormat("en-US");

function rounded(value) {
	const units = ["", " k", " M", " G", " T", " P", " E"];
	const near = Number(value.toPrecision(3));
	const power = Math.floor(Math.log10(Math.max(Math.abs(near), 1)) / 3);
	const unit = Math.min(power, units.length - 1);

	return Number((near / 1000 ** unit).toPrecision(3)) + units[unit];
}

const fraction = (part, whole) => Number(whole) ? Number(part) / Number(whole) : 0;

function percent(share) {
	if (share > 0 && share < 0.0005)
		return "<0.1%";
	return (100 * share).toFixed(1) + "%";
}

function plural(n, one, many = one + "s") {
	return `${exact.format(BigInt(n))} ${Number(n) === 1 ? one : many}`;
}

function duration(seconds) {
	const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"],
		[1e-3, "ms"], [1e-6, "µs"]];
	const [size, unit] = units.find(([least]) => seconds >= least) || [1e-9, "ns"];

	return seconds ? `${Number((seconds / size).toPrecision(3))} ${unit}` : "0 s";
}

function fullName(row) {
	return (row.group ? row.group + "/" : "") + row.name +
		("label" in row ? `[${row.label}]` : "");
}

// Each word must be there, in any case, and none that follows a minus sign.
function matcher(query) {
	const words = query.toLowerCase().split(/\s+/).filter(word => word);

	return text => words.every(word => /^-./.test(word) ?
		!text.toLowerCase().includes(word.slice(1)) :
		text.toLowerCase().includes(word));
}
