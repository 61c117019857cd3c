// SPDX-License-Identifier: MIT
// Elements, and numbers as text. Nothing here or elsewhere parses HTML, which
// is why names stay text. Counts come as strings, and are exact as BigInts.
/* exported element, userText, note, warning, mark, card, cards, heading, about, facts,
   inexactMark, exact, rounded, percent, plural, duration, fraction, baseUnit, amount,
   total, inAll, perSecond, fullName */
"use strict";

const LONG_TEXT = 300;

function element(tag, attributes, ...children) {
	const node = document.createElement(tag);

	for (const [key, value] of Object.entries(attributes))
		node.setAttribute(key, value);
	node.append(...children.flat(Infinity).filter(child => child));
	return node;
}

// Long text starts folded, with a button that says so.
function userText(text) {
	const node = element("bdi", {}, text);

	if (text.length <= LONG_TEXT)
		return node;
	const button = element("button", { class: "unfold", "aria-expanded": false });

	button.addEventListener("click", () =>
		button.setAttribute("aria-expanded", !node.classList.toggle("folded")));
	node.classList.add("folded");
	return element("span", {}, node, button);
}

const note = (...parts) => element("p", { class: "note" }, ...parts);
const warning = text => element("p", { class: "warning" }, text);
const mark = text => element("span", { class: "mark" }, text);
const card = (...parts) => element("div", { class: "card" }, ...parts);
const cards = list => list.length && element("div", { class: "cards" }, list);
const heading = (text, extra) => element("h3", {}, userText(text), extra);
const about = row => row.about && element("div", { class: "about" }, userText(row.about));
const inexactMark = row => row.inexact && mark("may be low");

// Of [name, value] pairs, those that have a value.
const facts = pairs => element("dl", { class: "facts" }, pairs.map(([name, value]) =>
	value && element("div", {}, element("dt", {}, name), element("dd", {}, value))));

const exact = new Intl.NumberFormat("en-US");

// In three digits, with the largest of the [size, name] pairs that it reaches.
function scaled(value, scales) {
	const digits = ([size]) => Number((value / size).toPrecision(3));
	const scale = scales.filter(one => Math.abs(digits(one)) >= 1).pop() || scales[0];

	return `${digits(scale)} ${scale[1]}`.trimEnd();
}

const powers = (base, names) => names.map((name, i) => [base ** i, name]);
const COUNTS = powers(1000, ["", "k", "M", "G", "T", "P", "E"]);
const BYTES = powers(1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);
const SECONDS = powers(1000, ["ns", "µs", "ms", "s"]);
const TIMES = [...SECONDS, [60e9, "min"], [3600e9, "h"], [86400e9, "d"]];
const NS_PER = new Map([["ns", 1], ["us", 1e3], ["ms", 1e6], ["seconds", 1e9]]);

const rounded = value => scaled(value, COUNTS);
const duration = seconds => seconds ? scaled(seconds * 1e9, TIMES) : "0 s";

// The unit that its kind is measured in, and how many of that it is.
const baseUnit = (unit = "") => NS_PER.has(unit) ? ["ns", NS_PER.get(unit)] : [unit, 1];

function amount(value, unit, times = TIMES) {
	const [base, size] = baseUnit(unit);

	if (base === "ns")
		return Number(value) ? scaled(Number(value) * size, times) : "0 s";
	if (base === "bytes")
		return scaled(Number(value), BYTES);
	return `${rounded(Number(value))} ${base}`.trimEnd();
}

const perSecond = (value, unit) => amount(value, unit, SECONDS) + "/s";

// An exact count. A time or a size comes scaled, with the count below it.
function total(count, unit) {
	const whole = exact.format(BigInt(count));

	if (!unit)
		return whole;
	if (!["ns", "bytes"].includes(baseUnit(unit)[0]))
		return [whole, " ", element("bdi", { class: "unit" }, unit)];
	return [amount(count, unit), " ", element("small", {}, `${whole} ${unit}`)];
}

const fraction = (part, whole) => Number(whole) ? Number(part) / Number(whole) : 0;

function percent(share) {
	if (share > 0 && share < 0.0005)
		return "<0.1%";
	if (share < 1 && share >= 0.9995)
		return ">99.9%";
	return (100 * share).toFixed(1) + "%";
}

// The whole that shares are of, and how much of it --filter has left.
function inAll(set) {
	return [total(set.total, set.unit), " in all", set.shown_total !== set.total &&
		`, of which the filter selects ${percent(fraction(set.shown_total, set.total))}`];
}

function plural(n, one, many = one + "s") {
	return `${exact.format(BigInt(n))} ${Number(n) === 1 ? one : many}`;
}

function fullName(row) {
	return (row.group ? row.group + "/" : "") + row.name +
		("label" in row ? `[${row.label}]` : "");
}
