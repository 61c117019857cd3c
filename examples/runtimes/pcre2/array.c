// SPDX-License-Identifier: MIT
#include "array.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N_ROWS 65536

/* The first row has the counts of freed patterns. */
static struct row rows[N_ROWS], *free_rows;
static size_t n_used = 1;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct row *row_new(const char *name, size_t length)
{
	struct row *row;

	pthread_mutex_lock(&lock);
	row = free_rows;
	if (row)
		free_rows = row->next_free;
	else
		row = n_used < N_ROWS ? &rows[n_used++] : rows;
	pthread_mutex_unlock(&lock);
	if (row != rows)
		row->name = strndup(name, length);
	return row;
}

void row_free(struct row *row)
{
	if (!row || row == rows)
		return;
	free(row->name);
	pthread_mutex_lock(&lock);
	for (int i = 0; i < N_COUNTS; i++)
		rows->counts[i] += row->counts[i];
	*row = (struct row){ .next_free = free_rows };
	free_rows = row;
	pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) static void print_rows(void)
{
	for (const struct row *row = rows; row < rows + n_used; row++) {
		for (int i = 0; i < N_COUNTS; i++)
			printf("%" PRIu64 " ", row->counts[i]);
		puts(row->name ?: "(freed)");
	}
}
