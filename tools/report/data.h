/* SPDX-License-Identifier: MIT */
/*
 * Writes JSON that is safe inside a script element, and whose size is bounded.
 * Each text is cut at MAX_TEXT bytes, and each list ends once it has passed its
 * limit of bytes, so by one row at most.
 */
#ifndef TOOLS_REPORT_DATA_H
#define TOOLS_REPORT_DATA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The longest name of a counter. Escapes make it six times as long at worst. */
#define MAX_TEXT 4095
#define KB ((size_t)1000)

/* Holds any sum of counts. */
typedef unsigned __int128 wide_count;

struct data {
	FILE *out;
	size_t bytes;
	size_t max_text; /* 0 for MAX_TEXT */
	bool needs_comma;
};

struct list {
	struct data *data;
	size_t rows;
	size_t max_rows;
	size_t max_end; /* in the data's bytes */
};

/* In an array, and at the top, the key is NULL. */
void put_open(struct data *data, const char *key, char bracket);
void put_close(struct data *data, char bracket);
void put_text(struct data *data, const char *key, const char *text);
void put_flag(struct data *data, const char *key, bool value);
/* As a string, because JavaScript's numbers are exact only to 2^53. */
void put_count(struct data *data, const char *key, wide_count value);
void put_signed(struct data *data, const char *key, int64_t value);
void put_integer(struct data *data, const char *key, int64_t value);
/* NAN is null. The second has seven digits. */
void put_rounded(struct data *data, const char *key, double value, int digits);
void put_real(struct data *data, const char *key, double value);
/* A value that is JSON already. */
void put_json(struct data *data, const char *key, const char *json);

/* A list is {"rows":[{...},...],"hidden":N}. */
struct list list_begin(struct data *data, const char *key, size_t max_rows,
		       size_t max_bytes);
/* Ends the last row and opens another, unless the list is full. */
bool list_next(struct list *list);
/* `all` is the number of rows that there would be without limits. */
void list_end(struct list *list, uint64_t all);

#define descending(a, b) (((a) < (b)) - ((a) > (b)))

#endif
