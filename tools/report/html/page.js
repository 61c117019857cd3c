// SPDX-License-Identifier: MIT
// Lays the page out from its data. Each list in it is { rows, hidden }.
/* global element, userText, note, warning, mark, card, cards, heading, about, facts,
   inexactMark, exact, percent, plural, duration, fraction, amount, total, inAll, perSecond,
   fullName, sectionLink, startView, namesOf, table, textColumn, countColumn, numberColumn,
   shareColumn, startCharts, zoomControls, timeChart, sparkline, ratesCard, QUANTILES,
   histogramCard, profileCard, scopesCard, RUN_NOTES, runFacts, runsCard */
"use strict";

const CHARTED_WINDOWS = 12;

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
// With one dump a process, every line would be flat.
const hasHistory = data.time.us > 0 && Number(data.dumps) > Number(data.processes);
// The dumps themselves lack counters, so the whole is not known.
const earlierFilters = data.notes.rows.filter(row => row.name === "filter");

const statusMark = event => event.status !== "ok" && mark(event.status);

function section(title, ...parts) {
	const id = title.toLowerCase().replace(/ /g, "-");

	document.querySelector("nav").append(sectionLink(id, title));
	main.append(element("section", { id }, element("h2", {}, title), ...parts));
}

function listSection(title, list, hiddenNoun, build) {
	if (list.rows.length)
		section(title, list.hidden &&
			warning(`Not shown: ${plural(list.hidden, ...hiddenNoun)}.`),
		build(list.rows));
}

function summary() {
	const { files, counters, time } = data;
	const names = files.rows.map(file => file.name).join(", ") +
		(files.hidden ? ` and ${files.hidden} more` : "");
	const start = new Date(Number(time.start_ms)).toISOString();
	const runs = data.whole_runs.rows;

	document.title = `${names} - benchctr report`;
	main.append(facts([
		["Files", userText(names)],
		["Filter", data.filter && userText(data.filter)],
		["Start", Number(time.start_ms) && `${start.slice(0, 10)} ${start.slice(11, 19)} UTC`],
		...runFacts(data, runs),
		["Duration", runs.length > 1 && time.us && duration(time.us / 1e6)],
		...[["Processes", data.processes], ["Dumps", data.dumps],
			["Counters", counters.rows.length + counters.hidden]]
			.map(([name, n]) => [name, Number(n) && exact.format(n)]),
	]));
}

function warnings() {
	const { rows, hidden } = data.counters;

	main.append(...[
		hidden && `This page has the ${plural(rows.length, "largest counter")}. ` +
			`Not shown: ${plural(hidden, "smaller one")}. ` +
			"To see others, make the report with --filter.",
		...earlierFilters.map(({ text }) => `The dumps were written with the filter ${text}. ` +
			"What it left out is in no total, so shares are only of the rest."),
		Number(data.runs) > 1 && `The totals are sums of ${plural(data.runs, "run")}, ` +
			"not those of one. benchctr diff gives their mean.",
		Number(data.running) && `No dump at exit from ${plural(data.running,
			"process", "processes")}: the totals are those of the last dump.`,
		Number(data.refused) && `${plural(data.refused, "registration")} failed ` +
			"and so some counts are missing.",
		...data.notes.rows.filter(row => !["filter", ...RUN_NOTES].includes(row.name))
			.map(row => `${row.name}: ${row.text}`),
		data.notes.hidden && `Not shown: ${plural(data.notes.hidden, "more note")}.`,
		rows.some(row => row.inexact) && "Counts marked “may be low” include " +
			"those of threads without a block.",
		rows.some(row => row.repeated) && "Some dumps cover the same time twice, " +
			"as when a file is given twice. Rates are too high.",
		!Number(data.dumps) && data.windows.rows.length && "There are only windows, " +
			"and no dump to take totals from. benchctr model reads windows.",
	].filter(text => text).map(warning));
}

function shareRow(label, count, set) {
	const share = fraction(count, set.total);

	return element("tr", { style: `--share: ${(100 * share).toFixed(2)}%` },
		element("td", {}, label),
		element("td", { class: "number" }, total(count, set.unit)),
		element("td", { class: "number" }, percent(share)));
}

function sharesCard(set) {
	const { rows, hidden } = set.members;
	const shown = BigInt(set.shown_total);
	const rest = rows.reduce((left, row) => left - BigInt(row.total), shown);
	const others = (text, count) => shareRow(element("i", {}, text), count, set);

	return card(heading("name" in set ? fullName(set) : set.group), about(set),
		note(earlierFilters.length ? [total(set.total, set.unit), " in the filtered dumps"] :
			inAll(set)),
		element("table", { class: "shares" },
			rows.map(row => shareRow([userText(row.label), inexactMark(row)], row.total, set)),
			hidden && others(`${exact.format(hidden)} more`, rest),
			Number(set.filtered) && others([`${exact.format(set.filtered)} outside the filter `,
				userText(data.filter)], BigInt(set.total) - shown)));
}

function timeCards(rows, format, extra = () => null) {
	const charted = rows.filter(row => hasHistory && row.steps);

	return cards(charted.map(row => card(
		element("div", { class: "controls" }, heading(fullName(row), extra(row)), zoomControls()),
		timeChart(fullName(row) + " over time", format, [], () => ({ rows: [row] })))));
}

const meanRate = numberColumn("Mean rate", row => row.rate, perSecond);

function gauges(rows) {
	return [card(table("gauges", "Gauges", [
		textColumn("Gauge", fullName, about),
		countColumn("Last", "last"),
		countColumn("Least sample", "least"),
		countColumn("Greatest sample", "most"),
	], rows, { namesIn: rows.length > 10 && namesOf })), timeCards(rows, amount)];
}

function events(all) {
	// Of perf's events, these two count nanoseconds.
	const isTime = row => /^(task|cpu)-clock\b/.test(row.name);
	const rows = all.map(row => isTime(row) ? { ...row, unit: "ns" } : row);

	return [card(table("events", "Events", [
		textColumn("Event", row => row.name, statusMark),
		countColumn("Total", "total"),
		meanRate,
		{ title: "Note", show: row => row.why && userText(row.why) },
	], rows)), timeCards(rows, perSecond, statusMark)];
}

function windows(rows) {
	const repeated = rows.filter(row => Number(row.count) > 1).slice(0, CHARTED_WINDOWS);

	return [card(note("Windows lie within dumps, so they add nothing to the totals."),
		table("windows", "Windows", [
			textColumn("Window", row => row.name),
			countColumn("Times", "count", count => total(count)),
			countColumn("In all", "sum", amount),
			numberColumn("Mean", row => row.mean, amount),
			...QUANTILES.map(name => countColumn(name, name, amount)),
			countColumn("Longest", "max", amount),
		], rows, { namesIn: rows.length > 10 && (row => [row.name]) })),
	cards(repeated.map((row, i) => histogramCard(`window${i + 1}`, row)))];
}

function counterTable(rows) {
	return card(table("counters", "Counters", [
		textColumn("Group", row => row.group),
		textColumn("Name", row => fullName({ ...row, group: "" }),
			row => [inexactMark(row), about(row)]),
		countColumn("Total", "total"),
		shareColumn("Share", row => row.share),
		meanRate,
		countColumn("Static", "static", count => total(count)),
		hasHistory && { title: "Over time", numeric: true,
			show: row => row.steps && sparkline(row) },
	], rows, { sortedBy: "Total", namesIn: namesOf }));
}

const shares = sets => cards(sets.map(sharesCard));

summary();
warnings();
if (data.whole_runs.rows.length > 1)
	listSection("Runs", data.whole_runs, ["later run"], runsCard);
if (data.counters.rows.some(row => row.steps && row.steps.length))
	section("Rates", hasHistory ? ratesCard(data.counters.rows) :
		note("Rates over time need several timed dumps from a process. " +
			"Run it with BENCHCTR_INTERVAL=100ms, say, or under benchctr stat -I 100ms."));
listSection("Scopes", data.scopes, ["more counter of scopes", "more counters of scopes"],
	rows => element("div", { class: "stack" },
		rows.map(row => scopesCard(row, rows, data.has_source))));
listSection("Groups", data.groups, ["smaller group"], shares);
listSection("Histograms", data.histograms, ["more histogram"],
	rows => cards(rows.map((row, i) => histogramCard(`histogram${i + 1}`, row))));
listSection("Families", data.families, ["smaller family", "smaller families"], shares);
listSection("Type profiles", data.type_profiles, ["smaller type profile"], shares);
listSection("Gauges", data.gauges, ["more gauge"], gauges);
listSection("Events", data.events, ["more event"], events);
listSection("Windows", data.windows, ["window of another name", "windows of other names"],
	windows);
listSection("Counters", data.counters, ["smaller counter"], counterTable);
listSection("Profiles", data.profiles, ["more profile"], rows => rows.map(profileCard));
if (!main.querySelector("section"))
	main.append(warning(data.filter ? `The filter ${data.filter} selects nothing.` :
		"These dumps hold no counters, gauges or events."));
startCharts();
startView();
