// SPDX-License-Identifier: MIT
/* Reading the structs that callers pass. */
#include "lib/base/sized.h"
#include "lib/base/error.h"
#include "lib/base/util.h"

#include <string.h>

#define MAX_STRUCT_SIZE 4096

static bool is_zero(const char *bytes, size_t from, size_t to)
{
	while (from < to && !bytes[from])
		from++;
	return from >= to;
}

int bctr_copy_sized(void *ours, size_t our_size, const void *theirs,
		    size_t first_size, const char *what)
{
	size_t size = theirs ? *(const size_t *)theirs : 0;

	memset(ours, 0, our_size);
	if (size == 0) {
		if (theirs && !is_zero(theirs, 0, first_size))
			return bctr_fail(
				EINVAL,
				"%s: fields are set, but size is 0; declare the struct with BCTR_SIZED()",
				what);
	} else if (size < sizeof(size) || size > MAX_STRUCT_SIZE) {
		return bctr_fail(
			EINVAL,
			"%s: size is %zu; declare the struct with BCTR_SIZED()",
			what, size);
	} else if (!is_zero(theirs, our_size, size)) {
		return bctr_fail(
			E2BIG, "%s: a field is set that needs a newer library",
			what);
	} else {
		memcpy(ours, theirs, min_size(size, our_size));
	}
	*(size_t *)ours = our_size;
	return 0;
}

int bctr_check_flags(uint32_t flags, uint32_t known, uint32_t reserved,
		     const char *what)
{
	if (flags & ~known)
		return bctr_fail(EINVAL, "%s: unknown flags %#x", what,
				 flags & ~known);
	if (reserved)
		return bctr_fail(EINVAL, "%s: a reserved field is not 0", what);
	return 0;
}
