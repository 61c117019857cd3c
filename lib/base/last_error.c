// SPDX-License-Identifier: MIT
/* Where each thread's sentence is kept. Nothing here calls malloc. */
#include "lib/base/error.h"
#include "lib/base/utf8.h"
#include "lib/base/util.h"

#include <benchctr/common.h>
#include <string.h>

/* Short, as it comes out of the static TLS that dlopen'ed libraries share. */
static THREAD_LOCAL char last_error[ERROR_TEXT_SIZE];

const char *bctr_last_error(void)
{
	return last_error[0] ? last_error : "no error";
}

void bctr_set_error(const char *text)
{
	size_t length = text ? strnlen(text, sizeof(last_error) - 1) : 0;

	memmove(last_error, text ?: "", length);
	last_error[length] = '\0';
	/* It may quote bad input, or have been cut inside a character. */
	make_printable(last_error);
}
