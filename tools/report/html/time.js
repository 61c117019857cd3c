// SPDX-License-Identifier: MIT
// Charts over time. A line is a list of steps, each { from, to, level, peak }.
/* global Chart, data, baseUnit, fullName, duration, COLOURS, shortened, chartBox,
   axisUnit, valueAxis, ZOOM, zoomed, clock, timeTicks, zoomable */
/* exported timeChart, sparkline */
"use strict";

const AXIS_WIDTH = 72; // pixels, so that charts line up
const NEAR = 4; // pixels, within which the pointer finds a burst

function decoded(steps, size = 1) {
	let end = 0;

	return steps.map(([wait, length, level, peak = level]) => ({
		from: (end += wait) / 1e6,
		to: (end += length) / 1e6,
		level: level * size,
		peak: peak * size,
	}));
}

// A counter has no step where it did not count. It is 0 there, if a dump covers it.
function withZeros(steps) {
	const covered = decoded(data.time.steps);
	const all = [];
	let at = 0, i = 0;

	for (const step of [...steps, { from: Infinity }]) {
		for (; i < covered.length && covered[i].from < step.from; i++) {
			const from = Math.max(covered[i].from, at);
			const to = Math.min(covered[i].to, step.from);

			if (from < to)
				all.push({ from, to, level: 0, peak: 0 });
			if (covered[i].to > step.from)
				break;
		}
		all.push(step);
		at = step.to;
	}
	return all.slice(0, -1);
}

function stepsOf(row) {
	const steps = decoded(row.steps, baseUnit(row.unit)[1]);

	return "static" in row ? withZeros(steps) : steps;
}

// Only those in view, so that the axis fits them. A log scale has no place for 0.
function line(row, i, logarithmic) {
	const [from, to] = zoomed();
	const steps = stepsOf(row).filter(step => step.to > from && step.from < to &&
		(!logarithmic || step.level > 0));
	const narrow = (to - from) / 300;
	const isAlone = (step, n) => step.to - step.from < narrow &&
		!(n && steps[n - 1].to === step.from) && (steps[n + 1] || {}).from !== step.to;

	return {
		label: fullName(row),
		unit: baseUnit(row.unit)[0],
		data: steps.flatMap((step, n) => [
			...n && steps[n - 1].to < step.from ? [{ x: steps[n - 1].to, y: NaN }] : [],
			{ x: Math.max(step.from, from), y: step.level, step, alone: isAlone(step, n) },
			{ x: Math.min(step.to, to), y: step.level },
		]),
		borderColor: COLOURS[i],
		backgroundColor: COLOURS[i],
		borderWidth: 1.5,
		borderJoinStyle: "round",
		// Without it, Chart.js may thin out the points of a long line.
		stepped: true,
		pointHoverRadius: 0,
		pointRadius: point => point.raw && point.raw.alone ? 2 : 0,
	};
}

// Of each line, the highest step near the pointer.
Chart.Interaction.modes.steps = (chart, event) => {
	const [from, to] = [-NEAR, NEAR].map(by => chart.scales.x.getValueForPixel(event.x + by));

	return chart.data.datasets.flatMap((dataset, datasetIndex) => {
		const [found] = dataset.data.map(({ step }, index) => ({ step, index }))
			.filter(({ step }) => step && step.to > from && step.from < to)
			.sort((a, b) => b.step.peak - a.step.peak);

		return found ? [{ datasetIndex, index: found.index,
			element: chart.getDatasetMeta(datasetIndex).data[found.index] }] : [];
	});
};
Chart.Tooltip.positioners.pointer = (items, pointer) => items.length > 0 && pointer;

// Shades each step that is a mean, up to its peak.
const peaks = {
	id: "peaks",
	beforeDatasetsDraw({ ctx, data: { datasets }, scales: { x, y } }) {
		ctx.save();
		ctx.globalAlpha = 0.2;
		for (const { data: points, borderColor } of datasets) {
			ctx.fillStyle = borderColor;
			points.forEach(({ step, x: from }, i) => {
				if (!step || step.peak <= step.level)
					return;
				const left = x.getPixelForValue(from), top = y.getPixelForValue(step.peak);

				ctx.fillRect(left, top, Math.max(x.getPixelForValue(points[i + 1].x) - left, 1),
					y.getPixelForValue(step.level) - top);
			});
		}
		ctx.restore();
	},
};

function tooltip(format) {
	const [from, to] = zoomed();

	return { position: "pointer", callbacks: {
		title: ([{ raw: { step } }]) => `${duration(step.to - step.from)} from ` +
			clock(step.from, Math.min(step.to - step.from, (to - from) / 100)),
		label: ({ chart, dataset, raw: { step } }) =>
			`${shortened(dataset.label, chart.width > 600 ? 48 : 16)}: ` +
			format(step.level, dataset.unit) +
			(step.peak > step.level ? `, peak ${format(step.peak, dataset.unit)}` : ""),
	} };
}

// `choice` gives { rows, logarithmic }, anew whenever one of the settings changes.
function timeChart(description, format, keys, choice) {
	return zoomable(chartBox(description, { type: "line", plugins: [peaks] }, [ZOOM, ...keys],
		() => {
			const { rows, logarithmic } = choice();
			const datasets = rows.map((row, i) => line(row, i, logarithmic));
			const units = new Set(datasets.map(dataset => dataset.unit));
			const unit = units.size === 1 ? [...units][0] : "";
			const top = datasets.flatMap(dataset => dataset.data).reduce(
				(most, { step }) => step ? Math.max(most, step.peak) : most, 0);
			const [min, max] = zoomed();

			return { data: { datasets }, options: {
				parsing: false,
				interaction: { mode: "steps" },
				plugins: { tooltip: tooltip(format) },
				scales: {
					x: { type: "linear", min, max, grid: { display: false },
						afterBuildTicks: timeTicks,
						ticks: { maxRotation: 0,
							callback: (value, i, ticks) => clock(value, ticks[i].step) } },
					y: { ...valueAxis(top, unit, logarithmic,
						value => format(value, axisUnit(unit))),
					afterFit: scale => scale.width = Math.max(scale.width, AXIS_WIDTH) },
				},
			} };
		}));
}

function sparkline(row) {
	const [svg, path] = ["svg", "path"].map(
		tag => document.createElementNS("http://www.w3.org/2000/svg", tag));
	const steps = stepsOf(row);
	const top = Math.max(...steps.map(step => step.level)) || 1;
	const x = seconds => (1e9 * seconds / data.time.us).toFixed(1);

	svg.setAttribute("class", "spark");
	svg.setAttribute("aria-hidden", "true");
	svg.setAttribute("viewBox", "0 0 1000 20");
	svg.setAttribute("preserveAspectRatio", "none");
	path.setAttribute("d", steps.map((step, i) =>
		`${i && steps[i - 1].to === step.from ? "L" : "M"}${x(step.from)} ` +
		`${(19 - 18 * step.level / top).toFixed(1)}H${x(step.to)}`).join(""));
	svg.append(path);
	return svg;
}
