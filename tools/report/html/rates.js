// SPDX-License-Identifier: MIT
// The rates of the largest counters. Counts, times and sizes share no axis.
/* global element, userText, note, card, plural, perSecond, baseUnit, fullName, setting, watch,
   filterBox, checkbox, namesOf, select, COLOURS, zoomControls, timeChart */
/* exported ratesCard */
"use strict";

const KINDS = new Map([["ns", "Times"], ["bytes", "Sizes"]]);

const kindOf = row => KINDS.get(baseUnit(row.unit)[0]) || "Counts";

function ratesCard(counters) {
	const [FILTER, LOG] = ["rates.filter", "rates.log"];
	const rows = counters.filter(row => row.steps);
	const kinds = ["Counts", ...KINDS.values()].filter(
		kind => rows.some(row => kindOf(row) === kind));
	const found = () => select(setting(FILTER), rows, namesOf);
	const shown = kind => found().filter(row => kindOf(row) === kind).slice(0, COLOURS.length);
	const status = element("span", { class: "note", role: "status" });

	function panel(kind) {
		const legend = element("ul", { class: "legend" });
		const all = element("div", { class: "panel" },
			kinds.length > 1 && element("h4", {}, kind));

		// This comes first, as a hidden chart has no size to be drawn in.
		watch([FILTER], () => {
			legend.replaceChildren(...shown(kind).map((row, i) => element("li",
				{ style: `--colour: ${COLOURS[i]}` }, userText(fullName(row)))));
			all.hidden = !legend.firstChild;
		});
		all.append(timeChart(`${kind} per second`, perSecond, [FILTER, LOG],
			() => ({ rows: shown(kind), logarithmic: Boolean(setting(LOG)) })), legend);
		return all;
	}

	watch([FILTER], () => status.textContent = `The largest ${kinds.flatMap(shown).length} of ` +
		plural(found().length, "counter") + (setting(FILTER) && " found"));
	return card(
		element("div", { class: "controls" }, filterBox(FILTER), checkbox(LOG, "Log scale"),
			status, zoomControls()),
		kinds.map(panel),
		note("Rates are from one dump to the next, summed over processes. ",
			rows.some(row => row.steps.some(step => step.length > 3)) &&
				"Where a step is the mean of several, a shade reaches up to their peak. ",
			counters.some(row => row.rate && !row.steps) &&
				`Only the ${rows.length} largest counters can be drawn.`));
}
