// SPDX-License-Identifier: MIT
/* Pointers: a linked list is sorted by merging, reversed and summed. */
#include "examples/bpf/example.h"

struct cell {
	struct cell *next;
	int32_t key, weight;
};

static struct cell *merge(struct cell *a, struct cell *b)
{
	struct cell *head, **tail = &head;

	while (a && b) {
		if (a->key <= b->key) {
			*tail = a;
			a = a->next;
		} else {
			*tail = b;
			b = b->next;
		}
		tail = &(*tail)->next;
	}
	*tail = a ? a : b;
	return head;
}

static struct cell *sort(struct cell *cells, uint64_t n)
{
	if (n > 1)
		return merge(sort(cells, n / 2),
			     sort(cells + n / 2, n - n / 2));
	cells->next = NULL;
	return cells;
}

static struct cell *reverse(struct cell *list)
{
	struct cell *done = NULL;

	while (list) {
		struct cell *next = list->next;

		list->next = done;
		done = list;
		list = next;
	}
	return done;
}

uint64_t entry(void *mem, uint64_t len)
{
	struct cell *cells = mem, *list;
	uint64_t n = len / 32, state = 6, sum = 0;

	for (uint64_t i = 0; i < n; i++) {
		cells[i].key = next_random(&state);
		cells[i].weight = i;
	}
	list = sort(cells, n);
	for (int round = 0; round < 4; round++) {
		list = reverse(list);
		for (const struct cell *cell = list; cell; cell = cell->next)
			sum = mix(sum, cell->key < 0 ? cell->weight : 1);
	}
	return sum;
}
