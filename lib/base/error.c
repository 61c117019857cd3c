// SPDX-License-Identifier: MIT
/* Telling the host what went wrong. Each library has a copy of this file. */
#include "lib/base/error.h"

#include <benchctr/common.h>
#include <stdarg.h>
#include <stdio.h>

void bctr_explain(const char *format, ...)
{
	char text[ERROR_TEXT_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	bctr_set_error(text);
}
