/* SPDX-License-Identifier: MIT */
/* What the formats of a profile share. They read it by the public calls. */
#ifndef LIB_LISTING_WRITE_H
#define LIB_LISTING_WRITE_H

#include <benchctr/frequency.h>
#include <benchctr/profile_write.h>
#include <inttypes.h>

/* Each returns 0, or an error that is not the stream's. */
int bctr_profile_write_text(FILE *out, const struct bctr_profile *profile);
int bctr_profile_write_json(FILE *out, const struct bctr_profile *profile);
int bctr_profile_write_dot(FILE *out, const struct bctr_profile *profile);

/* `get` is a call such as bctr_profile_get_block(), and `name` each result. */
#define for_each_item(name, index, get, owner)                            \
	for (typeof(get(owner, 0))(name) = get(owner, (index) = 0); name; \
	     (name) = get(owner, ++(index)))

/* Significant digits, for people. */
#define BRIEF_DIGITS 4

struct decimal {
	char text[BCTR_FREQ_TEXT_SIZE];
};

/* Both give "0" if `whole` is 0. */
struct decimal bctr_profile_ratio(uint64_t part, uint64_t whole,
				  unsigned int digits);
struct decimal bctr_profile_percent(uint64_t part, uint64_t whole);

/* What frequencies are relative to. */
static inline uint64_t entry_count(const struct bctr_profile_function *function)
{
	return bctr_profile_get_block(function, 0)->count;
}

/*
 * What probabilities are relative to: the times that any edge from the same
 * block was taken. A run that ended in the block took none.
 */
uint64_t bctr_profile_departures(const struct bctr_profile_function *function,
				 const struct bctr_profile_edge *edge);

/* Printable UTF-8, with a backslash before each character of `escaped`. */
void bctr_profile_put_name(FILE *out, const char *name, const char *escaped);

#endif
