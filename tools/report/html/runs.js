// SPDX-License-Identifier: MIT
// What was run, and what it took. A run is { wall_ns, cpu_ns, peak_bytes, notes }.
/* global userText, mark, card, amount, table, textColumn, countColumn, numberColumn */
/* exported RUN_NOTES, runFacts, runsCard */
"use strict";

const RUN_TEXTS = [["Benchmark", "benchmark"], ["Command", "command"], ["Tags", "tag"]];
const RUN_COSTS = [["Wall time", "wall_ns", "ns"], ["CPU time", "cpu_ns", "ns"],
	["Peak memory", "peak_bytes", "bytes"]];
const RUN_NOTES = ["repeat", ...RUN_TEXTS.map(([, name]) => name)];

const noted = (run, name) => run.notes.rows.filter(one => one.name === name)
	.map(one => one.text).join(", ");

// What all runs have in common. Their costs are not added up.
function runFacts(sum, runs) {
	const all = runs.length ? runs : [sum];
	const common = name => all.every(run => noted(run, name) === noted(all[0], name)) &&
		noted(all[0], name);

	return [
		...RUN_TEXTS.map(([title, name]) => [title, common(name) && userText(common(name))]),
		...RUN_COSTS.map(([title, field, unit]) => [title,
			all.length === 1 && Number(all[0][field]) && amount(all[0][field], unit)]),
	];
}

function runsCard(runs) {
	const has = name => runs.some(run => noted(run, name));
	const texts = run => [...RUN_NOTES, "failed"].map(name => noted(run, name));

	return card(table("runs", "Runs", [
		...RUN_TEXTS.map(([title, name]) => has(name) &&
			textColumn(title, run => noted(run, name))),
		has("repeat") &&
			numberColumn("Repeat", run => Number(noted(run, "repeat")) || undefined, String),
		...RUN_COSTS.map(([title, field, unit]) => runs.some(run => field in run) &&
			countColumn(title, field, count => amount(count, unit))),
		has("failed") && { title: "Outcome", key: run => noted(run, "failed"),
			show: run => noted(run, "failed") &&
				[mark("failed"), " ", userText(noted(run, "failed"))] },
	], runs, { firstRows: 10, namesIn: runs.length > 10 && texts }));
}
