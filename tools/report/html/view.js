// SPDX-License-Identifier: MIT
// The view is kept in the address, as "#section?key=value&key=value". A control
// only writes there, and is drawn from there, so it cannot disagree with its data.
/* global element */
/* exported setting, watch, choose, sectionLink, filterBox, checkbox, disclosure, startView */
"use strict";

const watchers = [];
let settings;

const setting = key => settings.get(key) || "";

// Draws once the page stands, and whenever one of these settings changes.
function watch(keys, draw) {
	watchers.push({ keys, draw });
}

function address(section) {
	const query = settings.toString().replace(/%2[CF]/g, decodeURIComponent);

	return `#${section}${query && "?"}${query}`;
}

function redraw() {
	for (const watcher of watchers) {
		const values = JSON.stringify(watcher.keys.map(setting));

		if (values !== watcher.values)
			watcher.draw();
		watcher.values = values;
	}
	for (const link of document.querySelectorAll("nav a"))
		link.href = address(link.dataset.section);
}

function record(replaces, url) {
	try {
		history[replaces ? "replaceState" : "pushState"]({}, "", url);
	} catch (error) {
		// A sandboxed frame has no history. The view still changes.
	}
}

// An empty value is the default. `amends` makes it one with the change before.
function choose(control, key, value, amends = false) {
	if (value === setting(key))
		return;
	if (value)
		settings.set(key, value);
	else
		settings.delete(key);
	record(amends, address(control.closest("section").id));
	redraw();
}

function scrollToSection(id) {
	const section = document.getElementById(id);

	if (section)
		section.scrollIntoView();
}

function sectionLink(id, title) {
	const link = element("a", { "data-section": id }, title);

	link.addEventListener("click", () => scrollToSection(id));
	return link;
}

function readAddress() {
	const [, section, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash);

	settings = new URLSearchParams(query);
	redraw();
	// The browser itself returns to where an address was left.
	if (!history.state) {
		scrollToSection(section);
		record(true, location.href);
	}
}

function startView() {
	addEventListener("popstate", readAddress);
	readAddress();
}

function filterBox(key) {
	const input = element("input", { type: "search", spellcheck: "false",
		autocomplete: "off", autocapitalize: "off", placeholder: "words, gc/*, -dropped" });
	let typing = false;

	// Back undoes a whole filter, and not one letter.
	input.addEventListener("input", () => {
		choose(input, key, input.value, typing);
		typing = true;
	});
	for (const [target, event] of [[input, "change"], [input, "blur"], [window, "popstate"]])
		target.addEventListener(event, () => typing = false);
	watch([key], () => {
		if (input.value !== setting(key))
			input.value = setting(key);
	});
	return element("label", {}, "Filter", input);
}

function checkbox(key, title) {
	const input = element("input", { type: "checkbox", autocomplete: "off" });

	input.addEventListener("change", () => choose(input, key, input.checked ? "1" : ""));
	watch([key], () => input.checked = Boolean(setting(key)));
	return element("label", {}, input, " ", title);
}

function disclosure(key, startsOpen, title, ...parts) {
	const details = element("details", {}, element("summary", {}, title), ...parts);
	const other = startsOpen ? "closed" : "open";
	const isOpen = () => startsOpen !== (setting(key) === other);

	details.addEventListener("toggle", () => details.open !== isOpen() &&
		choose(details, key, details.open === startsOpen ? "" : other));
	watch([key], () => details.open = isOpen());
	return details;
}
