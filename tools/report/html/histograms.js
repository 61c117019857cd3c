// SPDX-License-Identifier: MIT
// A distribution, a histogram or the lengths of windows: quantiles, and bars.
/* global element, note, card, heading, about, facts, inexactMark, exact, rounded, percent,
   fraction, amount, fullName, disclosure, COLOURS, colour, axisUnit, valueAxis,
   chartBox */
/* exported QUANTILES, histogramCard */
"use strict";

const QUANTILES = ["p50", "p90", "p99"];
// If the tallest bar is so many times the shortest, the scale is logarithmic.
const STEEP = 30;

function barsOf(row) {
	let next = BigInt(row.lowest), upTo = 0n;

	return row.bars.map(([last, times]) => {
		const low = next, high = BigInt(last), count = BigInt(times);

		next = high + 1n;
		upTo += count;
		return { low, high, count, upTo };
	});
}

const range = ({ low, high }, unit) =>
	(low < high ? `${amount(low, unit)} to ` : "") + amount(high, unit);

// A dashed line at each quantile. Those of one bar share it.
const marks = (row, bars) => ({
	id: "marks",
	afterDatasetsDraw({ ctx, chartArea: { top, bottom }, scales: { x }, width }) {
		const barOf = name => bars.findIndex(bar => BigInt(row[name]) <= bar.high);
		let free = 0;

		ctx.save();
		ctx.fillStyle = ctx.strokeStyle = colour("ink");
		ctx.font = "11px system-ui, sans-serif";
		ctx.setLineDash([3, 3]);
		for (const bar of new Set(QUANTILES.map(barOf))) {
			const text = QUANTILES.filter(name => barOf(name) === bar).join(" ");
			const at = x.getPixelForValue(bar), room = ctx.measureText(text + " ").width;
			const left = Math.max(Math.min(at - room / 2, width - room), free);

			ctx.beginPath();
			ctx.moveTo(at, top - 2);
			ctx.lineTo(at, bottom);
			ctx.stroke();
			ctx.fillText(text, left, top - 6);
			free = left + room;
		}
		ctx.restore();
	},
});

function histogramChart(row, bars, logarithmic) {
	const counts = bars.map(bar => Number(bar.count) || null);
	const axis = valueAxis(Math.max(...counts), "", logarithmic, rounded);

	// From a half, so that a count of one has a height.
	Object.assign(axis, logarithmic && { min: 0.5 });
	axis.ticks.precision = 0;
	return chartBox(`How many values of ${fullName(row)} fell in each bucket`,
		{ type: "bar", plugins: [marks(row, bars)] }, [], () => ({
			data: {
				labels: bars.map(bar => amount(bar.low, axisUnit(row.unit))),
				datasets: [{ data: counts, backgroundColor: COLOURS[0],
					categoryPercentage: 1, maxBarThickness: 64 }],
			},
			options: {
				layout: { padding: { top: 18 } },
				interaction: { mode: "index", intersect: false },
				plugins: { tooltip: { callbacks: {
					title: ([item]) => range(bars[item.dataIndex], row.unit),
					label: ({ dataIndex }) => `${exact.format(bars[dataIndex].count)} ` +
						`(${percent(fraction(bars[dataIndex].count, row.count))})`,
				} } },
				scales: {
					x: { grid: { display: false },
						ticks: { maxRotation: 0, autoSkipPadding: 12 } },
					y: axis,
				},
			},
		}));
}

function bucketTable(row, bars) {
	const line = (tag, first, ...rest) => element("tr", {}, element(tag, {}, first),
		rest.map(text => element(tag, { class: "number" }, text)));

	return element("table", { class: "buckets" },
		line("th", "Values", "Count", "Share", "Up to here"),
		bars.map(bar => line("td", range(bar, row.unit), exact.format(bar.count),
			percent(fraction(bar.count, row.count)), percent(fraction(bar.upTo, row.count)))));
}

function histogramCard(id, row) {
	const bars = barsOf(row), filled = bars.filter(bar => bar.count);
	const counts = filled.map(bar => Number(bar.count));
	const logarithmic = Math.max(...counts) > STEEP * Math.min(...counts);
	const value = (name, rough) => [name,
		name in row && (rough ? "≈ " : "") + amount(row[name], row.unit)];

	return card(heading(fullName(row), inexactMark(row)), about(row),
		facts([["count", exact.format(BigInt(row.count))], value("mean", !("sum" in row)),
			...[...QUANTILES, "max"].map(name => value(name, row.coarse))]),
		filled.length && [
			histogramChart(row, bars, logarithmic),
			note("Counts by each bar's lowest value", logarithmic && ", on a log scale", ". ",
				row.coarse && "Buckets are powers of two, so quantiles are rough."),
			disclosure(id, false, "As a table", bucketTable(row, filled)),
		]);
}
