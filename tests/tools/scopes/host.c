// SPDX-License-Identifier: MIT
/* host SCENE N: a runtime with scopes, whose counts the tests know. */
#include <benchctr/counter.h>
#include <benchctr/probe.h>
#include <benchctr/scope.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int must(int result)
{
	if (result < 0) {
		fprintf(stderr, "%s\n", bctr_last_error());
		exit(9);
	}
	return result;
}

static struct bctr_scope *open_scope(const char *group, const char *name,
				     struct bctr_scope *parent,
				     const char *file, uint32_t line)
{
	BCTR_SIZED(bctr_scope_options, options, .parent = parent, .file = file,
		   .line = line);
	struct bctr_scope *scope;

	must(bctr_scope_new(group, name, &options, &scope));
	return scope;
}

static bctr_id count(struct bctr_scope *scope, const char *name, uint64_t n)
{
	bctr_id id;

	must(bctr_scope_register(scope, name, &id));
	bctr_add(id, n);
	return id;
}

static bctr_id traces(uint64_t n)
{
	struct bctr_scope *f = open_scope("jit", "f", NULL, "a.lua", 1);
	struct bctr_scope *g = open_scope("jit", "g", NULL, "b.lua", 1);
	struct bctr_scope *hot = open_scope("jit", "trace 17", f, NULL, 10);
	struct bctr_scope *cold = open_scope("jit", "trace 17", g, NULL, 20);
	struct bctr_family exits;

	must(bctr_scope_family_register(hot, "exits", 5, NULL, &exits));
	must(bctr_scope_locate(hot, exits.first + 3, NULL, 12));
	must(bctr_scope_locate(hot, exits.first + 4, NULL, 12));
	bctr_add(exits.first + 3, n);
	bctr_add(exits.first + 4, 7);
	count(cold, "runs", 1000 - n);
	must(bctr_scope_release(cold));
	return count(hot, "runs", 20);
}

/* Two calls of a loop whose head and body share line 3. */
static void profile(uint64_t n)
{
	static const char *const labels[] = { "start", "head", "body", "end" };
	static const uint32_t lines[] = { 2, 3, 3, 4 };
	static const uint32_t edges[][2] = {
		{ 0, 1 }, { 1, 2 }, { 2, 1 }, { 1, 3 }
	};
	const uint64_t of_blocks[] = { 2, n + 2, n, 2 },
		       of_edges[] = { 2, n, n, 2 };
	struct bctr_scope *scope = open_scope("code", "sum", NULL, "s.lua", 1);
	const struct bctr_probe *probe;
	struct bctr_probes *probes;
	struct bctr_graph *graph;

	must(bctr_graph_new(4, &graph));
	for (int i = 0; i < 4; i++) {
		must(bctr_graph_describe(graph, i, labels[i], NULL, lines[i]));
		must(bctr_graph_add_edge(graph, edges[i][0], edges[i][1], 0));
	}
	must(bctr_probes_register(scope, graph, NULL, &probes));
	for (uint32_t i = 0; (probe = bctr_probes_get(probes, i)); i++)
		bctr_add(probe->id, probe->edge != BCTR_FLOW_NONE ?
					    of_edges[probe->edge] :
				    probe->block != BCTR_FLOW_NONE ?
					    of_blocks[probe->block] :
					    2);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
}

static void patterns(uint64_t n, bool release)
{
	for (uint64_t i = 1; i <= n; i++) {
		struct bctr_scope *scope;
		char name[32];

		snprintf(name, sizeof(name), "pattern %u", (unsigned int)i);
		scope = open_scope("re", name, NULL, NULL, 0);
		count(scope, "matches", i);
		count(scope, "steps", 2 * i);
		if (release)
			must(bctr_scope_release(scope));
	}
}

static void odd_names(void)
{
	struct bctr_scope *last = NULL;
	char name[3000] = { 0 };

	count(open_scope("odd", "=\"a\"\t\033[2J%n\xff\xe2\x80\xae\n", NULL,
			 "</x>\n", 1),
	      "runs", 1);
	count(open_scope("odd", "a > b", NULL, NULL, 0), "runs", 2);
	count(open_scope("odd", "b", open_scope("odd", "a", NULL, NULL, 0),
			 NULL, 0),
	      "runs", 3);
	for (size_t i = 1; i + 3 < sizeof(name); i += 2)
		memcpy(name + i, "\xc3\xa9", sizeof("\xc3\xa9"));
	name[0] = 'x';
	count(open_scope("odd", name, NULL, name, 1), "runs", 4);
	name[strlen(name) - 1]++;
	count(open_scope("odd", name, NULL, name, 1), "runs", 5);
	for (int i = 6; i < 30; i++)
		count(last = open_scope("odd", "side", last, NULL, 0), "runs",
		      i);
}

int main(int argc, char **argv)
{
	const char *scene = argc == 3 ? argv[1] : "";
	uint64_t n = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
	bctr_id runs;

	if (!strcmp(scene, "patterns") || !strcmp(scene, "churn")) {
		patterns(n, scene[0] == 'c');
		return 0;
	}
	if (!strcmp(scene, "odd")) {
		odd_names();
		return 0;
	}
	if (!strcmp(scene, "twins") && fork())
		wait(NULL);
	runs = traces(n);
	profile(n);
	if (!strcmp(scene, "killed"))
		raise(SIGKILL);
	while (!strcmp(scene, "serve") && puts("") >= 0 && !fflush(stdout) &&
	       getchar() != EOF)
		bctr_add(runs, 1);
	return 0;
}
