// SPDX-License-Identifier: MIT
// What all charts share. A canvas knows nothing of the theme or the paper, so it
// is drawn again when either changes.
/* global Chart, element, watch */
/* exported COLOURS, colour, shortened, axisUnit, valueAxis, chartBox, startCharts */
"use strict";

const COLOURS = ["#3b7ddd", "#e8833a", "#2fa37c", "#d6527c", "#8b6bd9",
	"#b59a1c", "#35aec9", "#8a93a3"];

const colour = name => getComputedStyle(document.body).getPropertyValue("--" + name).trim();

// A canvas cannot wrap its text. The legend has all of it.
function shortened(text, most) {
	const letters = [...text];

	return letters.length <= most ? text :
		letters.slice(0, most / 2 - 1).join("") + "…" + letters.slice(-most / 2).join("");
}

// A long one would leave no room for the chart.
const axisUnit = (unit = "") => unit.length > 8 ? "" : unit;

// Labels at round amounts: powers of ten on a log scale, and of two for bytes.
function valueAxis(top, unit, logarithmic, label) {
	const [base, most] = unit === "bytes" ? [2, 8] : [10, 7];

	function powerTicks(scale) {
		const [low, high] = [scale.min, scale.max].map(n => Math.log(n) / Math.log(base));
		const stride = Math.ceil((high - low) / most) || 1;
		const multiples = base === 10 && high - low < 2.5 ? [1, 2, 5] : [1];
		const values = [];

		for (let n = Math.floor(low / stride) * stride; n <= Math.ceil(high); n += stride)
			values.push(...multiples.map(multiple => multiple * base ** n));
		const within = values.filter(value => value >= scale.min && value <= scale.max);

		if (within.length > 1)
			scale.ticks = within.map(value => ({ value }));
	}

	if (logarithmic)
		return { type: "logarithmic", suggestedMax: top || 1, afterBuildTicks: powerTicks,
			ticks: { callback: label } };
	return { type: "linear", beginAtZero: true, suggestedMax: top, ticks: {
		callback: label, maxTicksLimit: 7,
		stepSize: base === 2 && top > 1024 ? 2 ** Math.ceil(Math.log2(top / 5)) : undefined,
	} };
}

// `configure` gives all but the type and the plugins, whenever the settings change.
function chartBox(description, { type, plugins }, keys, configure) {
	const canvas = element("canvas", { role: "img", "aria-label": description });

	watch(keys, () => {
		const chart = Chart.getChart(canvas);

		if (chart)
			Object.assign(chart, configure()).update();
		else
			new Chart(canvas, { type, plugins, ...configure() });
	});
	return element("div", { class: "chart" }, canvas);
}

function repaintCharts() {
	Chart.defaults.color = colour("faint");
	Chart.defaults.borderColor = colour("rule");
	for (const chart of Object.values(Chart.instances)) {
		chart.resize();
		chart.update();
	}
}

function startCharts() {
	Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
	Chart.defaults.animation = false;
	Chart.defaults.maintainAspectRatio = false;
	Chart.defaults.plugins.legend.display = false;
	// Chart.js copies its defaults into each scale, so these must be functions.
	Chart.defaults.scale.ticks.color = () => Chart.defaults.color;
	Chart.defaults.scale.grid.color = () => Chart.defaults.borderColor;
	Chart.defaults.scale.grid.drawBorder = false;
	repaintCharts();
	// Unlike "beforeprint", this comes when the page has the paper's width.
	for (const query of ["print", "(prefers-color-scheme: dark)"])
		matchMedia(query).addEventListener("change", repaintCharts);
}
