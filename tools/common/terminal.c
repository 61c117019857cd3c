// SPDX-License-Identifier: MIT
#include "tools/common/terminal.h"
#include "lib/base/utf8.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

bool use_colour(FILE *stream)
{
	const char *no_colour = getenv("NO_COLOR");

	return !(no_colour && *no_colour) &&
	       strcmp(getenv("TERM") ?: "dumb", "dumb") != 0 &&
	       isatty(fileno(stream));
}

const char *colour(FILE *stream, enum colour which)
{
	static const char *const codes[] = {
		[COLOUR_PLAIN] = "\033[0m",  [COLOUR_BOLD] = "\033[1m",
		[COLOUR_DIM] = "\033[2m",    [COLOUR_RED] = "\033[31m",
		[COLOUR_GREEN] = "\033[32m", [COLOUR_YELLOW] = "\033[33m",
	};

	return use_colour(stream) ? codes[which] : "";
}

/* One character, as it is shown. */
struct glyph {
	const char *bytes;
	size_t length;
	size_t columns;
};

static struct glyph next_glyph(const char **text)
{
	static locale_t utf8;
	const char *start = *text;
	mbstate_t state = { 0 };
	locale_t previous;
	ssize_t length;
	int columns;
	wchar_t c;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	previous = uselocale(utf8);
	length = mbrtowc(&c, start, strnlen(start, 4), &state);
	columns = length > 0 && !is_direction_mark(c) ? wcwidth(c) : -1;
	uselocale(previous);

	*text += length > 0 ? length : 1;
	if (columns < 0)
		return (struct glyph){ "?", 1, 1 };
	return (struct glyph){ start, length, columns };
}

size_t text_width(const char *text)
{
	size_t columns = 0;

	while (*text)
		columns += next_glyph(&text).columns;
	return columns;
}

size_t put_safe_text(FILE *stream, const char *text)
{
	size_t columns = 0;

	while (*text) {
		struct glyph glyph = next_glyph(&text);

		fwrite(glyph.bytes, 1, glyph.length, stream);
		columns += glyph.columns;
	}
	return columns;
}

size_t copy_safe_text(char *buffer, size_t size, const char *text,
		      size_t max_columns)
{
	size_t columns = 0;

	while (*text) {
		struct glyph glyph = next_glyph(&text);

		if (glyph.length >= size ||
		    columns + glyph.columns > max_columns)
			break;
		buffer = mempcpy(buffer, glyph.bytes, glyph.length);
		size -= glyph.length;
		columns += glyph.columns;
	}
	if (size)
		*buffer = '\0';
	return columns;
}

void put_json_string(FILE *stream, const char *text)
{
	fputs(text ? "\"" : "null", stream);
	for (; text && *text; text++) {
		if (strchr("\"\\", *text))
			putc('\\', stream);
		if ((unsigned char)*text < ' ')
			fprintf(stream, "\\u%04x", *text);
		else
			putc(*text, stream);
	}
	fputs(text ? "\"" : "", stream);
}
