// SPDX-License-Identifier: MIT
#include "tests/torture/fuzz/fuzz.h"
#include "tools/diff/compare.h"

#include <getopt.h>
#include <locale.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>
#include <yajl/yajl_parse.h>

char last_report[4096];

uint32_t choose(struct input *input, uint32_t n)
{
	input->hash = input->hash * 1664525 + 1013904223;
	return (uint64_t)input->hash * n >> 32;
}

uint64_t take(struct input *input, size_t n_bytes)
{
	uint64_t number = 0;

	for (size_t i = 0; i < n_bytes && input->size; i++, input->size--)
		number |= (uint64_t)(uint8_t)*input->data++ << 8 * i;
	return number;
}

char *take_until(struct input *input, char end)
{
	const char *start = input->data, *at = memchr(start, end, input->size);
	size_t length = at ? (size_t)(at - start) : input->size;

	input->data += length + !!at;
	input->size -= length + !!at;
	return strndup(start, length);
}

bool is_plain_text(const char *text)
{
	static locale_t utf8;
	locale_t before;
	wchar_t c = 0;
	int length;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	before = uselocale(utf8);
	for (; *text; text += length) {
		c = (unsigned char)*text;
		length = *text & 0x80 ? mbtowc(&c, text, MB_CUR_MAX) : 1;
		if (length < 0 || c > 0x10ffff || (c >= 0x7f && c < 0xa0) ||
		    (c < ' ' && c != '\n' && c != '\t' &&
		     !(c == '\r' && text[1] == '\n')))
			break;
	}
	uselocale(before);
	return !*text;
}

bool is_json_lines(const char *text)
{
	for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
		yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
		bool bad =
			yajl_parse(parser, (const uint8_t *)text, end - text) ||
			yajl_complete_parse(parser);

		yajl_free(parser);
		if (bad)
			break;
	}
	return !*text;
}

int explained(int result)
{
	REQUIRE(result >= 0 || strcmp(bctr_last_error(), "no error") != 0);
	REQUIRE(result >= 0 || is_plain_text(bctr_last_error()));
	return result;
}

/* In place of the command's own, which prints. */
void report(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(last_report, sizeof(last_report), format, args);
	va_end(args);
}

enum status reported(enum status status)
{
	REQUIRE(!status || last_report[0]);
	return status;
}

const char *as_file(enum file_slot slot, const char *data, size_t size)
{
	static char paths[N_FILE_SLOTS][32];
	static int fds[N_FILE_SLOTS];

	if (!paths[slot][0]) {
		fds[slot] = memfd_create("input", MFD_CLOEXEC);
		snprintf(paths[slot], sizeof(paths[slot]), "/proc/self/fd/%d",
			 fds[slot]);
	}
	REQUIRE(pwrite(fds[slot], data, size, 0) == (ssize_t)size);
	REQUIRE(!ftruncate(fds[slot], size));
	return paths[slot];
}

char *run_command(enum status (*command)(int, char **), const char *const *argv)
{
	FILE *real_stdout = stdout;
	enum status status;
	char *output;
	size_t size;
	int argc = 0;

	while (argv[argc])
		argc++;
	optind = 0;
	stdout = open_memstream(&output, &size);
	status = REPORTED(command(argc, (char **)argv));
	fclose(stdout);
	stdout = real_stdout;

	/* No file may reach the terminal with anything but text. */
	REQUIRE(strlen(output) == size && is_plain_text(output));
	REQUIRE(is_plain_text(last_report));
	REQUIRE(status == STATUS_OK || status == STATUS_FAILED ||
		(command == command_diff && status == STATUS_BAD_FILE));
	if (!status)
		return output;
	free(output);
	return NULL;
}
