// SPDX-License-Identifier: MIT
// Charts. Chart.js measures a canvas, so they are drawn once the page stands.
/* global Chart, element, userText, note, exact, rounded, percent, fraction, plural,
   duration, fullName, matcher, filterBox */
/* exported drawCharts, timeChart, ratesCard, histogramChart, sparkline */
"use strict";

const COLOURS = ["#3b7ddd", "#e8833a", "#2fa37c", "#d6527c", "#8b6bd9",
	"#b59a1c", "#35aec9", "#8a93a3"];
const undrawn = [];

function chartBox(description, config, size = "") {
	const canvas = element("canvas", { role: "img", "aria-label": description });

	undrawn.push(() => new Chart(canvas, config));
	return element("div", { class: "chart " + size }, canvas);
}

function drawCharts() {
	const style = getComputedStyle(document.body);

	Chart.defaults.color = style.getPropertyValue("--faint");
	Chart.defaults.borderColor = style.getPropertyValue("--rule");
	Chart.defaults.font.family = style.fontFamily;
	Chart.defaults.animation = false;
	Chart.defaults.maintainAspectRatio = false;
	undrawn.splice(0).forEach(draw => draw());
}

// A canvas cannot wrap its text.
function shortened(text) {
	const letters = [...text];

	return letters.length <= 48 ? text :
		letters.slice(0, 23).join("") + "…" + letters.slice(-24).join("");
}

function lines(rows, times) {
	return rows.map((row, i) => ({
		label: shortened(fullName(row)),
		data: row.points.map((y, point) => ({ x: times[point], y })),
		borderColor: COLOURS[i],
		backgroundColor: COLOURS[i],
		borderWidth: 1.5,
		// A point between two gaps has no line to show it.
		pointRadius: row.points.map((y, point) =>
			[point - 1, point + 1].some(
				near => typeof row.points[near] === "number") ? 0 : 2.5),
	}));
}

function timeConfig(rows, time, unit) {
	const tooltip = {
		title: ([item]) => "at " + duration(item.parsed.x),
		label: item => `${item.dataset.label}: ${rounded(item.parsed.y || 0)}${unit}`,
	};

	return {
		type: "line",
		data: { datasets: lines(rows, time.points) },
		options: {
			interaction: { mode: "index", intersect: false },
			plugins: {
				legend: { display: false },
				tooltip: { callbacks: tooltip },
			},
			scales: {
				x: { type: "linear", min: 0, max: time.seconds,
					grid: { display: false },
					ticks: { callback: duration, maxRotation: 0,
						autoSkipPadding: 20, includeBounds: false } },
				y: { type: "linear", beginAtZero: true,
					ticks: { callback: value => rounded(value) + unit,
						maxTicksLimit: 7 } },
			},
		},
	};
}

function timeChart(row, time, unit) {
	return chartBox(fullName(row) + " over time", timeConfig([row], time, unit));
}

function ratesCard(counters, time) {
	const rows = counters.filter(row => row.points);
	const config = timeConfig([], time, "/s");
	const box = chartBox("Rates of the largest counters over time", config, "tall");
	const logarithmic = element("input", { type: "checkbox" });
	const status = element("span", { class: "note", role: "status" });
	const legend = element("ul", { class: "legend" });
	const [label, filter] = filterBox(update);

	function update() {
		const matches = matcher(filter.value);
		const found = rows.filter(row => matches(fullName(row)));
		const shown = found.slice(0, COLOURS.length);
		const chart = Chart.getChart(box.firstChild);

		chart.data.datasets = lines(shown, time.points);
		chart.options.scales.y.type = logarithmic.checked ? "logarithmic" : "linear";
		chart.update();
		legend.replaceChildren(...shown.map((row, i) =>
			element("li", { style: `--colour: ${COLOURS[i]}` }, userText(fullName(row)))));
		status.textContent = `The largest ${shown.length} of ` +
			plural(found.length, "counter") + (filter.value ? " found" : "");
	}

	logarithmic.addEventListener("change", update);
	undrawn.push(update);
	return element("div", { class: "card" },
		element("div", { class: "controls" }, label,
			element("label", {}, logarithmic, " Log scale"), status),
		box, legend,
		note(`Each of ${plural(time.points.length, "point")} is the mean of ` +
			`${duration(time.step)}, summed over processes. What was counted ` +
			"between two dumps is spread evenly between them.",
		counters.some(row => row.rate && !row.points) &&
			` Only the ${rows.length} largest counters can be drawn.`));
}

function powerOfTwo(n) {
	return 2 ** (n % 10) + ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"][Math.floor(n / 10)];
}

// Dumps skip empty buckets, and a histogram must show them.
function buckets(members) {
	const place = member => BigInt(member.key) ? BigInt(member.key).toString(2).length : 0;
	const known = new Map(members.map(member => [place(member), member]));
	const all = [];

	for (let i = Math.min(...known.keys()); i <= Math.max(...known.keys()); i++) {
		const low = i ? 2n ** BigInt(i - 1) : 0n;

		all.push({ tick: i ? powerOfTwo(i - 1) : "0",
			label: low > 1n ? `${low}..${2n * low - 1n}` : `${low}`,
			total: "0", ...known.get(i) });
	}
	return all;
}

function histogramChart(family) {
	const bars = buckets(family.members.rows);
	const describe = bar => `${exact.format(BigInt(bar.total))} ` +
		`(${percent(fraction(bar.total, family.total))})`;

	return chartBox(bars.map(bar => `${bar.label}: ${describe(bar)}`).join(", "), {
		type: "bar",
		data: {
			labels: bars.map(bar => bar.tick),
			datasets: [{ data: bars.map(bar => Number(bar.total) || null),
				backgroundColor: COLOURS[0], minBarLength: 2,
				categoryPercentage: 1, maxBarThickness: 64 }],
		},
		options: {
			interaction: { mode: "index", intersect: false },
			plugins: {
				legend: { display: false },
				tooltip: { callbacks: {
					title: ([item]) => shortened(bars[item.dataIndex].label),
					label: item => describe(bars[item.dataIndex]),
				} },
			},
			scales: {
				x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 8 } },
				y: { ticks: { callback: rounded, maxTicksLimit: 6, precision: 0 } },
			},
		},
	});
}

function sparkline(points) {
	const [svg, path] = ["svg", "path"].map(
		tag => document.createElementNS("http://www.w3.org/2000/svg", tag));
	const top = Math.max(...points) || 1;
	const steps = points.map((y, x) => y === null ? "" :
		`${x && points[x - 1] !== null ? "L" : "M"}${x} ${(19 - 18 * y / top).toFixed(1)}h1`);

	svg.setAttribute("class", "spark");
	svg.setAttribute("aria-hidden", "true");
	svg.setAttribute("viewBox", `0 0 ${points.length} 20`);
	svg.setAttribute("preserveAspectRatio", "none");
	path.setAttribute("d", steps.join(""));
	svg.append(path);
	return svg;
}
