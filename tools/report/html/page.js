// SPDX-License-Identifier: MIT
// Lays the page out from its data. Each list in it is { rows, hidden }.
/* global element, userText, note, warning, mark, exact, rounded, percent, plural,
   duration, fraction, fullName, table, textColumn, countColumn, numberColumn,
   shareColumn, drawCharts, timeChart, ratesCard, histogramChart, sparkline,
   profileCard, scopesCard */
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
// With one dump a process, every line would be flat.
const hasHistory = data.time.points.length > 0 &&
	Number(data.dumps) > Number(data.processes);

const card = (...parts) => element("div", { class: "card" }, ...parts);
const cards = list => list.length && element("div", { class: "cards" }, list);
const heading = (text, extra) => element("h3", {}, userText(text), extra);
const inexactMark = row => row.inexact && mark("may be low");
const statusMark = event => event.status !== "ok" && mark(event.status);

function section(title, ...parts) {
	const id = title.toLowerCase().replace(/ /g, "-");

	document.querySelector("nav").append(element("a", { href: "#" + id }, title));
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
	const facts = [
		["Files", userText(names)],
		["Start", Number(time.start_ms) && `${start.slice(0, 10)} ${start.slice(11, 19)} UTC`],
		["Duration", time.seconds && duration(time.seconds)],
		...[["Processes", data.processes], ["Dumps", data.dumps],
			["Counters", counters.rows.length + counters.hidden]]
			.map(([name, n]) => [name, Number(n) && exact.format(n)]),
	];

	document.title = `${names} - benchctr report`;
	main.append(element("dl", { class: "facts" }, facts.map(([name, value]) => value &&
		element("div", {}, element("dt", {}, name), element("dd", {}, value)))));
}

function warnings() {
	const { rows, hidden } = data.counters;

	main.append(...[
		hidden && `This page has the ${plural(rows.length, "largest counter")}. ` +
			`Not shown: ${plural(hidden, "smaller one")}, with a total of ` +
			`${exact.format(BigInt(data.hidden_total))}. ` +
			"To see others, make the report with --filter.",
		Number(data.runs) > 1 && `The totals are sums of ${plural(data.runs, "run")}, ` +
			"not those of one. benchctr diff gives their mean.",
		Number(data.running) && `No dump at exit from ${plural(data.running,
			"process", "processes")}: the totals are those of the last dump.`,
		Number(data.refused) && `${plural(data.refused, "registration")} failed ` +
			"and so some counts are missing.",
		...data.notes.rows.map(note => `${note.name}: ${note.text}`),
		data.notes.hidden && `Not shown: ${plural(data.notes.hidden, "more note")}.`,
		rows.some(row => row.inexact) && "Counts marked “may be low” include " +
			"those of threads without a block.",
		rows.some(row => row.repeated) && "Some dumps cover the same time twice, " +
			"as when a file is given twice. Rates are too high.",
		!Number(data.dumps) && data.windows.rows.length && "There are only windows, " +
			"and no dump to take totals from. benchctr model reads windows.",
	].filter(text => text).map(warning));
}

function shareRow(label, total, whole) {
	const share = fraction(total, whole);

	return element("tr", { style: `--share: ${(100 * share).toFixed(2)}%` },
		element("td", {}, label),
		element("td", { class: "number" }, exact.format(BigInt(total))),
		element("td", { class: "number" }, percent(share)));
}

const setName = set => "name" in set ? fullName(set) : set.group;
const setTotal = set => `${exact.format(BigInt(set.total))} in all`;

function sharesCard(set) {
	const { rows, hidden } = set.members;
	const rest = rows.reduce((left, row) => left - BigInt(row.total), BigInt(set.total));

	return card(heading(setName(set)), note(setTotal(set)),
		element("table", { class: "shares" },
			rows.map(row => shareRow([userText(row.label), inexactMark(row)],
				row.total, set.total)),
			hidden && shareRow(element("i", {}, `${exact.format(hidden)} more`),
				rest, set.total)));
}

function histogramCard(set) {
	const { rows, hidden } = set.members;

	return card(heading(setName(set), inexactMark(rows.find(inexactMark) || {})),
		note(setTotal(set), ", by each bucket's lowest value",
			hidden && `. Not shown: ${plural(hidden, "bucket")}.`),
		histogramChart(set));
}

function timeCards(rows, unit, extra = () => null) {
	const charted = rows.filter(row => hasHistory && row.points);

	return cards(charted.map(row => card(heading(fullName(row), extra(row)),
		timeChart(row, data.time, unit))));
}

const meanRate = numberColumn("Mean rate", row => row.rate, rate => rounded(rate) + "/s");

function gauges(rows) {
	return [card(table("Gauges", [
		textColumn("Gauge", fullName),
		countColumn("Last, summed", "last"),
		countColumn("Least sample", "least"),
		countColumn("Greatest sample", "most"),
	], rows, { searchText: rows.length > 10 && fullName })), timeCards(rows, "")];
}

function events(rows) {
	return [card(table("Events", [
		textColumn("Event", row => row.name, statusMark),
		countColumn("Total", "total"),
		meanRate,
		{ title: "Note", show: row => userText(row.why) },
	], rows)), timeCards(rows, "/s", statusMark)];
}

function windows(rows) {
	return card(note("Windows lie within dumps, so they add nothing to the totals."),
		table("Windows", [
			textColumn("Window", row => row.name),
			countColumn("Times", "count"),
			numberColumn("In all", row => row.seconds, duration),
			numberColumn("Mean", row => row.seconds / row.count, duration),
			numberColumn("Longest", row => row.longest, duration),
		], rows));
}

function counterTable(rows) {
	return card(table("Counters", [
		textColumn("Group", row => row.group),
		textColumn("Name", row => fullName({ ...row, group: "" }), inexactMark),
		countColumn("Total", "total"),
		shareColumn("Share", row => row.share),
		meanRate,
		countColumn("Static", "static"),
		hasHistory && { title: "Over time", numeric: true,
			show: row => row.points && sparkline(row.points) },
	].filter(column => column), rows, { sortedBy: "Total", searchText: fullName }));
}

const shares = sets => cards(sets.map(sharesCard));

summary();
warnings();
if (data.counters.rows.some(row => row.points))
	section("Rates", hasHistory ? ratesCard(data.counters.rows, data.time) :
		note("Rates over time need several timed dumps from a process. " +
			"Run it with BENCHCTR_INTERVAL=100ms, say, or under benchctr stat -I 100ms."));
listSection("Scopes", data.scopes, ["more counter of scopes", "more counters of scopes"],
	rows => element("div", { class: "stack" },
		rows.map(row => scopesCard(row, rows, data.has_source))));
listSection("Groups", data.groups, ["smaller group"], shares);
listSection("Histograms", data.histograms, ["smaller histogram"],
	sets => cards(sets.map(histogramCard)));
listSection("Families", data.families, ["smaller family", "smaller families"], shares);
listSection("Type profiles", data.type_profiles, ["smaller type profile"], shares);
listSection("Gauges", data.gauges, ["more gauge"], gauges);
listSection("Events", data.events, ["more event"], events);
listSection("Windows", data.windows, ["window of another name", "windows of other names"],
	windows);
listSection("Counters", data.counters, ["smaller counter"], counterTable);
listSection("Profiles", data.profiles, ["more profile"], rows => rows.map(profileCard));
if (!main.querySelector("section"))
	main.append(warning("These dumps hold no counters, gauges or events."));
drawCharts();
