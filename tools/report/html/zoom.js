// SPDX-License-Identifier: MIT
// The time that charts show, which is the same for all, and how to change it.
/* global Chart, data, element, setting, watch, choose, duration */
/* exported ZOOM, zoomed, clock, timeTicks, zoomable, zoomControls */
"use strict";

const ZOOM = "zoom";
const LEAST_DRAG = 5; // pixels
const LEAST_SECONDS = 1e-5;
const TICK_WIDTH = 100; // pixels

const allSeconds = () => data.time.us / 1e6;

// [from, to], in seconds from the start.
function zoomed() {
	const [from, to] = setting(ZOOM).split("-").map(Number);

	return from < Math.min(to, allSeconds()) ?
		[from, Math.min(to, allSeconds())] : [0, allSeconds()];
}

function zoomTo(control, from, to, amends) {
	const length = Math.min(Math.max(to - from, LEAST_SECONDS), allSeconds());
	const start = Math.max(Math.min(from, allSeconds() - length), 0);
	const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(length)), 0), 6);
	const ends = [start, start + length].map(end => Number(end.toFixed(decimals)));

	choose(control, ZOOM, length < allSeconds() ? ends.join("-") : "", amends);
}

// A time from the start, as "2.5 s" or "1:00:05", to within `precision` seconds.
function clock(seconds, precision) {
	const decimals = Math.min(Math.max(Math.ceil(-Math.log10(precision) - 1e-9), 0), 6);
	const [whole, part] = seconds.toFixed(decimals).split(".");
	const pad = n => String(Math.floor(n) % 60).padStart(2, "0");

	if (allSeconds() < 120)
		return Number(seconds.toFixed(decimals)) + " s";
	return `${Math.floor(whole / 3600)}:${pad(whole / 60)}:${pad(whole)}` +
		(part ? "." + part : "");
}

// Ticks at round times, which past ten seconds are not round numbers.
function timeTicks(scale) {
	const least = (scale.max - scale.min) / Math.max(scale.chart.width / TICK_WIDTH, 3);
	const decimal = unit => [1, 2, 5, 10].map(
		n => n * unit * 10 ** Math.floor(Math.log10(least / unit)));
	const step = [...least < 10 ? decimal(1) : [], 15, 30, 60, 120, 300, 600, 900, 1800,
		...[1, 2, 3, 6, 12, 24].map(hours => hours * 3600), ...decimal(86400)]
		.find(seconds => seconds >= least);
	const first = Math.ceil(scale.min / step);

	scale.ticks = Array.from({ length: Math.floor(scale.max / step) - first + 1 },
		(_, i) => ({ value: (first + i) * step, step }));
}

function onDrag(box) {
	const band = element("div", { class: "band", hidden: "" });
	const chart = () => Chart.getChart(box.firstChild);
	let start = null;

	function ends(event) {
		const { left, right } = chart().chartArea;

		return [start, event.clientX].sort((a, b) => a - b).map(x =>
			Math.min(Math.max(x - box.getBoundingClientRect().left, left), right));
	}

	box.append(band);
	box.addEventListener("pointerdown", event => {
		if (event.button || !event.isPrimary)
			return;
		start = event.clientX;
		box.firstChild.setPointerCapture(event.pointerId);
	});
	box.addEventListener("pointermove", event => {
		if (start === null)
			return;
		const [left, right] = ends(event);

		band.hidden = right - left < LEAST_DRAG;
		Object.assign(band.style, { left: left + "px", width: right - left + "px" });
	});
	box.addEventListener("pointerup", event => {
		if (!band.hidden)
			zoomTo(box, ...ends(event).map(x => chart().scales.x.getValueForPixel(x)));
	});
	box.addEventListener("lostpointercapture", () => {
		start = null;
		band.hidden = true;
	});
}

// How each key moves the two ends, in lengths of what is shown.
const KEYS = new Map([["+", [0.25, -0.25]], ["=", [0.25, -0.25]], ["-", [-0.5, 0.5]],
	["ArrowLeft", [-0.25, -0.25]], ["ArrowRight", [0.25, 0.25]], ["Escape", [-1e15, 1e15]]]);

function zoomable(box) {
	box.tabIndex = 0;
	box.classList.add("zoomable");
	onDrag(box);
	box.addEventListener("dblclick", () => choose(box, ZOOM, ""));
	box.addEventListener("keydown", event => {
		const [from, to] = zoomed(), moves = KEYS.get(event.key);

		if (!moves || event.ctrlKey || event.metaKey || event.altKey)
			return;
		event.preventDefault();
		zoomTo(box, from + moves[0] * (to - from), to + moves[1] * (to - from), event.repeat);
	});
	return box;
}

function zoomControls() {
	const reset = element("button", { class: "reset" }, "Reset zoom");
	const status = element("span", { class: "note" });

	reset.addEventListener("click", () => choose(reset, ZOOM, ""));
	watch([ZOOM], () => {
		const [from, to] = zoomed();

		reset.hidden = to - from === allSeconds();
		status.classList.toggle("hint", reset.hidden);
		status.textContent = reset.hidden ? "Drag across a chart to zoom." :
			`${duration(to - from)} from ${clock(from, (to - from) / 100)}`;
	});
	return element("span", { class: "zoom" }, status, reset);
}
