// SPDX-License-Identifier: MIT
/*
 * An older clang writes out a copy or a fill as up to 128 stores, and fails if
 * it takes more. No flag has it call memcpy() instead, so we edit its IR:
 *
 *	call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 5000, i1 false)
 *	call void @"\01memcpy"(ptr %a, ptr %b, i64 5000, i1 false)
 *
 * That name gives the symbol memcpy, and cannot clash with the program's own.
 */
#include "tools/run/run.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_STORES 128
#define PREFIX "void @llvm."

/* Where the line declares or calls one of the three, if it does. */
static const char *find_intrinsic(const char *line)
{
	static const char *const names[] = { PREFIX "memcpy.p0",
					     PREFIX "memmove.p0",
					     PREFIX "memset.p0" };
	const char *found = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(names) && !found; i++)
		found = strstr(line, names[i]);
	/* One in quotes is the program's text. */
	return found && !memchr(line, '"', found - line) ? found : NULL;
}

static bool is_short(const char *call)
{
	const char *length = strstr(call, ", i1 ");

	if (!length)
		return true;
	while (length[-1] != ' ')
		length--;
	return isdigit((unsigned char)*length) &&
	       strtoull(length, NULL, 10) <= MAX_STORES;
}

static void write_renamed(const char *line, const char *intrinsic, FILE *to)
{
	const char *name = intrinsic + strlen(PREFIX);

	fprintf(to, "%.*svoid @\"\\01%.*s\"%s\n", (int)(intrinsic - line), line,
		(int)strcspn(name, "."), name, name + strcspn(name, "("));
}

void call_for_long_copies(char *ir, FILE *to)
{
	for (char *line; (line = strsep(&ir, "\n"));) {
		const char *intrinsic = find_intrinsic(line);
		char *only_for_intrinsics = strstr(line, " immarg");

		if (intrinsic && only_for_intrinsics) {
			/* A declaration, which the short ones still need. */
			fprintf(to, "%s\n", line);
			memset(only_for_intrinsics, ' ', strlen(" immarg"));
			write_renamed(line, intrinsic, to);
		} else if (intrinsic && !is_short(intrinsic)) {
			write_renamed(line, intrinsic, to);
		} else {
			fprintf(to, "%s\n", line);
		}
	}
}
