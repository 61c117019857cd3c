// SPDX-License-Identifier: MIT
// What a filter box selects: the globs of --filter, and plain words.
/* global fullName */
/* exported namesOf, select */
"use strict";

const CLASSES = new Map(Object.entries({
	alnum: "\\p{L}0-9", alpha: "\\p{L}", blank: " ", digit: "0-9", lower: "\\p{Ll}",
	punct: "\\p{P}\\p{S}", space: "\\s", upper: "\\p{Lu}", xdigit: "0-9a-f",
}));

const literal = letter => `\\u{${letter.codePointAt(0).toString(16)}}`;
const unescaped = token => [...token].pop();

function bracket(token) {
	const [, not, inside] = /^\[([!^]?)(.*)\]$/su.exec(token);

	return `[${not && "^"}` + inside.replace(/\[:(\w+):\]|(\\?.)(?:-(\\?.))?/gsu,
		(all, name, first, last = first) => {
			if (name)
				return CLASSES.get(name) || "";
			const [low, high] = [first, last].map(unescaped);

			return low <= high ? `${literal(low)}-${literal(high)}` : "";
		}) + "]";
}

// As fnmatch(). The parts between stars are sought in turn, as one expression
// for all of them could take hours on a long name.
function glob(text) {
	const tokens = /\[[!^]?\]?(?:\[:\w+:\]|\\.|\[(?!:\w+:\])|[^[\]\\])*\]|\\?./gsu;
	const sources = ["^"];

	for (const token of text.match(tokens) || []) {
		if (token === "*")
			sources.push("");
		else
			sources[sources.length - 1] += token === "?" ? "." :
				/^\[./su.test(token) ? bracket(token) : literal(unescaped(token));
	}
	sources[sources.length - 1] += "$";
	const parts = sources.map(source => new RegExp(source, "gisu"));

	return name => {
		let at = 0;

		return parts.every(part => {
			part.lastIndex = at;
			const found = part.test(name);

			at = part.lastIndex;
			return found;
		});
	};
}

function term(text) {
	const drops = /^-./s.test(text);
	const word = drops ? text.slice(1).trim() : text;
	const letters = word.replace(/\\,/g, ",").toLowerCase();
	const matches = glob(word);

	return { drops, finds: names =>
		names.some(name => name.toLowerCase().includes(letters) || matches(name)) };
}

// What --filter tries a glob on, and the name as tables show it.
function namesOf(row) {
	const path = `${row.group}/${row.name}`;

	return [fullName(row), row.group, path, ..."label" in row ? [`${path}/${row.label}`] : []];
}

// Commas part alternatives, and within one every word must be found. A minus
// sign drops rows from all. `namesIn` gives the texts to look in.
function select(query, rows, namesIn) {
	const items = (query.match(/(?:\\.|[^,])+/gs) || []).map(item => item.trim());

	if (!items.length)
		return rows;
	const names = rows.map(namesIn);
	// A name may have blanks, so a glob is first tried whole.
	const terms = items.filter(item => item).map(item =>
		/[*?[/]|^-/.test(item) && names.some(term(item).finds) ?
			[term(item)] : item.split(/\s+/).map(term));
	const dropped = terms.flat().filter(one => one.drops);
	const wanted = terms.map(all => all.filter(one => !one.drops)).filter(all => all.length);

	return rows.filter((row, i) => !dropped.some(one => one.finds(names[i])) &&
		(!wanted.length || wanted.some(all => all.every(one => one.finds(names[i])))));
}
