// SPDX-License-Identifier: MIT
// A profile of the JIT: its hottest functions, blocks and indirect calls.
/* global element, userText, note, warning, percent, plural, rounded, fraction,
   table, textColumn, countColumn, numberColumn, shareColumn */
/* exported FIRST_ROWS, profileCard */
"use strict";

const FIRST_ROWS = 10;

const siteOf = row => `${row.name}+${row.pc}`;

function successors(block) {
	return block.edges.rows.map(edge => `+${edge.to} (${percent(edge.probability)})`)
		.join(", ") || "a return";
}

function targets(call) {
	const parts = call.targets.rows.map(
		target => `${target.name} (${percent(target.probability)})`);

	if (call.targets.hidden)
		parts.push(`${call.targets.hidden} more`);
	if (Number(call.unrecorded))
		parts.push(`not recorded (${percent(fraction(call.unrecorded, call.weight))})`);
	return parts.join(", ");
}

function ranking(id, title, list, columns, namesIn) {
	const shown = list.rows.reduce((sum, row) => sum + row.share, 0);

	return list.rows.length ? [
		element("h4", {}, title),
		list.hidden && warning(`Not shown: ${plural(list.hidden, "colder row")}, ` +
			`with a share of ${percent(Math.max(1 - shown, Number.MIN_VALUE))}.`),
		...table(`${id}.${title.toLowerCase().split(" ").pop()}`, title,
			[...columns, shareColumn("Share", row => row.share)],
			list.rows, { sortedBy: "Share", firstRows: FIRST_ROWS,
				namesIn: list.rows.length > FIRST_ROWS && namesIn }),
	] : [];
}

function profileCard(profile, index) {
	const id = `profile${index + 1}`;

	return element("div", { class: "card" },
		element("h3", {}, userText(profile.program || profile.file)),
		note("From ", userText(profile.file), ", by ", userText(profile.mode),
			`: ${plural(profile.runs, "run")}. The share of a function or block ` +
			"is of all instructions that ran. What never ran is left out."),
		profile.estimate && warning("An estimate: runs were under way, so the " +
			"counts need not agree with one another."),
		ranking(id, "Functions", profile.functions, [
			textColumn("Function", row => row.name),
			countColumn("Entries", "entries"),
			countColumn("Instructions", "weight"),
		], row => [row.name]),
		ranking(id, "Blocks", profile.blocks, [
			textColumn("Block", siteOf),
			{ title: "Goes to", show: successors },
			countColumn("Count", "count"),
			numberColumn("Frequency", row => row.frequency, rounded),
		], row => [row.name, siteOf(row)]),
		ranking(id, "Indirect calls", profile.calls, [
			textColumn("Call", siteOf),
			textColumn("Targets", targets),
			countColumn("Count", "weight"),
		], row => [row.name, siteOf(row), ...row.targets.rows.map(target => target.name)]));
}
