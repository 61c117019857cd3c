// SPDX-License-Identifier: MIT
/*
 * How to profile generated code: describe its graph to a scope, and count where
 * the library says. Dumps then have the count of every block and edge.
 */
#include "profile.h"

#include <stdexcept>

int check(int result)
{
	if (result < 0)
		throw std::runtime_error(bctr_last_error());
	return result;
}

static std::vector<std::string> block_labels(const pattern &pat)
{
	std::vector<std::string> labels = { "attempt", "mismatch", "match",
					    "done" };

	if (pat.at_line_start)
		labels.emplace_back("^");
	for (size_t offset = 0; offset < pat.bytes.size(); offset++)
		labels.push_back("byte " + std::to_string(offset));
	if (pat.at_line_end)
		labels.emplace_back("$");
	return labels;
}

static std::shared_ptr<bctr_graph> describe(const pattern &pat)
{
	const std::vector<std::string> labels = block_labels(pat);
	const uint32_t end = labels.size();
	bctr_graph *graph;

	check(bctr_graph_new(end, &graph));
	std::shared_ptr<bctr_graph> owner(graph, bctr_graph_free);

	for (uint32_t block = 0; block < end; block++)
		check(bctr_graph_describe(graph, block, labels[block].c_str(),
					  nullptr, 0));
	check(bctr_graph_add_edge(graph, ATTEMPT, DONE, 0));
	check(bctr_graph_add_edge(graph, ATTEMPT, FIRST_TEST, 0));
	check(bctr_graph_add_edge(graph, MISMATCH, ATTEMPT, 0));
	check(bctr_graph_add_edge(graph, MATCH, ATTEMPT, 0));
	for (uint32_t test = FIRST_TEST; test < end; test++) {
		check(bctr_graph_add_edge(graph, test, MISMATCH, 0));
		check(bctr_graph_add_edge(
			graph, test, test + 1 < end ? test + 1 : MATCH, 0));
	}
	return owner;
}

profile::profile(const pattern &pat, profile_mode mode)
{
	BCTR_SIZED(bctr_probe_options, options,
		   .flags = mode == profile_mode::blocks ? BCTR_PROBES_DIRECT :
							   0);
	bctr_scope *new_scope;
	bctr_probes *new_probes;

	if (mode == profile_mode::none)
		return;
	check(bctr_scope_new("profile", pat.source.c_str(), nullptr,
			     &new_scope));
	if (new_scope)
		scope.reset(new_scope, bctr_scope_release);
	check(bctr_probes_register(new_scope, describe(pat).get(), &options,
				   &new_probes));
	probes.reset(new_probes, bctr_probes_free);
}

bctr_id profile::id(bctr_probe_position position, uint32_t index) const
{
	return bctr_probes_id(probes.get(), position, index);
}

void profile::set_code(uint32_t block, const uint8_t *code, size_t size) const
{
	if (probes)
		check(bctr_probes_set_code(probes.get(), block, code, size));
}
