// SPDX-License-Identifier: MIT
/* A model, and after a '~' the dumps to work it out on. */
#include "tests/torture/fuzz/fuzz.h"

static const char usual_dumps[] =
	"seq,reason,window,pid,time_ms,elapsed_ns,interval_ns,kind,group,name,label,total,delta,value,status\n"
	"1,window,minor,7,1,50,10,counter,gc,a,,5,5,,ok\n"
	"1,window,minor,7,1,50,10,counter,gc,b,cons:x,18446744073709551615,0,,ok\n"
	"1,window,minor,7,1,50,10,gauge,gc,g,,,,-3,\n"
	"1,window,minor,7,1,50,10,event,,cycles,,90,40,,scaled\n"
	"2,exit,,7,2,99,99,counter,gc,a,,12,12,,inexact\n"
	"2,exit,,7,2,99,99,event,,cycles,,,,,unavailable\n";

void fuzz_models(struct input *input)
{
	static const char *const formats[] = { "json", "text", "csv" };
	const char *end = memchr(input->data, '~', input->size);
	size_t size = end ? (size_t)(end - input->data) : input->size;
	const char *model = as_file(FILE_INPUT, input->data, size);
	const char *dumps =
		end ? as_file(FILE_OTHER, end + 1, input->size - size - 1) :
		      as_file(FILE_OTHER, usual_dumps, strlen(usual_dumps));
	char *json = RUN(model, "--format=json", model, dumps), *table;

	if (!json)
		return;
	REQUIRE(is_json_lines(json) && strstr(json, "\"row\":\"Total\""));
	table = RUN(model, "--shares", "--format",
		    formats[choose(input, ARRAY_SIZE(formats))], model, dumps);
	REQUIRE(table && (*table != '{' || !strcmp(table, json)));
	free(table);
	free(json);
}
