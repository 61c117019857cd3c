/* SPDX-License-Identifier: MIT */
/*
 * What each call is under -DBCTR_DISABLE. A header includes the file of its own
 * name from this folder, after its declarations. Each call is one of two kinds:
 *
 * One that only measures acts as if every group were switched off. It succeeds,
 * sets what it returns through a pointer, and finds nothing.
 *
 * One that does work for the host, such as stopping threads, is refused.
 *
 * They are functions, so their arguments are checked and evaluated as ever. The
 * counts are macros as well, which leave no code even without an optimiser.
 */
#define BCTR_GIVES_(prototype, result) BCTR_DEFINE_(prototype, return result)
#define BCTR_NOTHING_(prototype) BCTR_DEFINE_(prototype, return )

/* Evaluates a number. A bare cast would not count as a use of a result. */
#define BCTR_DROP_(number) ((void)((number) > 0))

/* Zeroes n objects, unless the pointer is NULL. Its value is 0. */
#define BCTR_CLEAR_N_(pointer, n)                         \
	bctr_clear_(BCTR_CAST_(unsigned char *, pointer), \
		    (n) * sizeof(*(pointer)))
#define BCTR_CLEAR_(pointer) BCTR_CLEAR_N_(pointer, 1)

BCTR_INLINE_ int bctr_clear_(unsigned char *bytes, size_t n)
{
	while (bytes && n)
		bytes[--n] = 0;
	return 0;
}

/* Sets one, likewise. */
#define BCTR_SET_(pointer, value) ((pointer) ? (*(pointer) = (value), 0) : 0)

/* A handle that is never followed. NULL would look like an error. */
#define BCTR_HANDLE_(type, pointer) \
	BCTR_SET_(pointer, BCTR_CAST_(struct type *, sizeof(void *)))

#define BCTR_QUOTE_(text) #text
#define BCTR_DOTTED_(a, b, c) \
	BCTR_QUOTE_(a) "." BCTR_QUOTE_(b) "." BCTR_QUOTE_(c)

BCTR_GIVES_(const char *bctr_version(void),
	    BCTR_DOTTED_(BCTR_VERSION_MAJOR, BCTR_VERSION_MINOR,
			 BCTR_VERSION_PATCH));
BCTR_GIVES_(const char *bctr_last_error(void),
	    "this needs libbenchctr, which BCTR_DISABLE has left out");
BCTR_NOTHING_(void bctr_set_error(const char *text));
