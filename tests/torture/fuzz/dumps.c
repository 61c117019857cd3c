// SPDX-License-Identifier: MIT
/* Files of dumps and profiles, through each subcommand that reads them. */
#include "tests/torture/fuzz/fuzz.h"

static char *convert(const char *dumps, const char *format)
{
	char *output = RUN(report, "--format", format,
			   as_file(FILE_OTHER, dumps, strlen(dumps)));

	/* What we wrote is read without even a warning. */
	REQUIRE(output && !last_report[0]);
	return output;
}

/* In CSV, a part of the library's own kind of identifier means a torn row. */
static bool may_look_torn(const char *json)
{
	static const char key[] = "\"process\":\"p";

	for (const char *at = json; (at = strstr(at, key)); at++)
		if (strspn(at + strlen(key), "0123456789abcdef") == 24)
			return strchr(at, '\n')[1];
	return false;
}

/* CSV holds none. They end a dump, and no string has these bare quotes. */
static void drop_scopes(char *json)
{
	for (char *at = json; (at = strstr(at, ",\"scopes\":["));) {
		const char *end = strchr(at, '\n') - 1;

		memmove(at, end, strlen(end) + 1);
	}
}

static void check_round_trip(const char *json, const char *format)
{
	char *there = convert(json, format), *back = convert(there, "json");
	char *kept = strdup(json);

	if (!strcmp(format, "csv"))
		drop_scopes(kept);
	REQUIRE(!strcmp(back, kept));
	free(kept);
	free(there);
	free(back);
}

static void check_ranking(const char *path, struct input *input)
{
	static const char *const ranks[] = { "scope", "cell", "block", "line" };
	const char *by = ranks[choose(input, ARRAY_SIZE(ranks))];
	char *ranking = RUN(report, "--format=json", "--by", by, path);

	REQUIRE(ranking);
	check_round_trip(ranking, "json");
	free(ranking);
	free(RUN(diff, "--by", by, path, path));
}

static void check_sum(const char *path)
{
	char *sum = RUN(report, "--format=json", "--merge", path);

	if (sum)
		check_round_trip(sum, "csv");
	free(sum);
}

static void check_diff(const char *path, const char *json, struct input *input)
{
	/* The file against its own later dumps, or else against itself. */
	const char *rest = strchr(json, '\n') + 1;
	const char *other = *rest ? as_file(FILE_OTHER, rest, strlen(rest)) :
				    path;
	bool as_json = choose(input, 2);
	char *output = RUN(diff, as_json ? "--format=json" : "--format=text",
			   choose(input, 2) ? "--separate-runs" : "--all", path,
			   other);

	REQUIRE(!output || !as_json || is_json_lines(output));
	free(output);
}

void fuzz_dumps(struct input *input)
{
	static const char *const formats[] = { "text", "prometheus", "graal" };
	const char *path = as_file(FILE_INPUT, input->data, input->size);
	char *json = RUN(report, "--format=json", path);

	/* The page alone takes profiles. It is slow to write. */
	if (json ? !choose(input, 32) :
		   !!memmem(input->data, input->size, "functions", 9))
		free(RUN(report, "--format=html", path));
	if (!json)
		return;
	REQUIRE(is_json_lines(json));
	check_round_trip(json, may_look_torn(json) ? "json" : "csv");
	if (strstr(json, "\"scopes\":[")) {
		check_round_trip(json, "json");
		check_ranking(path, input);
	}
	switch (choose(input, 3)) {
	case 0:
		free(RUN(report, "--format",
			 formats[choose(input, ARRAY_SIZE(formats))], path));
		break;
	case 1:
		check_sum(path);
		break;
	default:
		check_diff(path, json, input);
	}
	free(json);
}
