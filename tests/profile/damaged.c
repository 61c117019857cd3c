// SPDX-License-Identifier: MIT
/* A shape from a damaged store gives rows, and is never read out of bounds. */
#include "lib/profile/shape.h"
#include "tests/support/support.h"

#include <sys/mman.h>
#include <unistd.h>

static int sum_row(struct bctr_counter *row, void *sums)
{
	if (row->label && strpbrk(row->label, "\n\xff"))
		ck_abort_msg("a label is not escaped");
	((uint64_t *)sums)[!strcmp(row->name, PROBES_NAME)] += row->total;
	return 0;
}

/* A copy that ends where the next page cannot be read. */
static void *before_guard(const void *bytes, size_t size)
{
	size_t page = getpagesize();
	char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_ok(mprotect(start + page, page, PROT_NONE));
	return memcpy(start + ((page - size) & ~7), bytes, size);
}

START_TEST(every_word_may_be_wrong)
{
	static const uint32_t values[] = { 0,	     1,	       3,    4,
					   9,	     12,       1000, 0x0a0a0a0a,
					   1u << 28, 1u << 31, ~2u,  ~1u,
					   ~0u };
	const uint64_t *counts = before_guard((uint64_t[]){ 5, 5 }, 16);
	uint64_t sums[2] = { 0 }, refused = 0;
	struct scratch scratch = { 0 };
	struct bctr_probes *probes;
	struct bctr_graph *graph;
	uint32_t rows[3], *words;
	struct shape *shape;
	size_t size;

	assert_ok(bctr_graph_new(3, &graph));
	bctr_graph_add_edge(graph, 0, 1, 0);
	bctr_graph_add_edge(graph, 1, 1, 0);
	bctr_graph_add_edge(graph, 1, 2, 0);
	assert_ok(bctr_graph_describe(graph, 1, "loop", "a.c", 1));
	assert_ok(bctr_probes_new(graph, NULL, &probes));
	shape = bctr_pack_shape(graph, probes, rows, &scratch);
	size = shape_size(shape);
	words = before_guard(shape, size);
	assert_ok(bctr_shape_rows(words, size, counts, 2, sum_row, sums));
	ck_assert_uint_eq(sums[0], 5 + 15 + 10); /* entries, blocks, edges */
	ck_assert_uint_eq(sums[1], 0);

	for (size_t cut = 0; cut < size; cut++)
		assert_ok(
			bctr_shape_rows(words, cut, counts, 2, sum_row, sums));
	ck_assert_uint_eq(sums[1], 10 * size);
	for (size_t i = 0; i < (size + 3) / 4; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(values); j++) {
			words[i] = values[j];
			sums[1] = 0;
			assert_ok(bctr_shape_rows(words, size, counts, 2,
						  sum_row, sums));
			refused += sums[1] == 10;
		}
		memcpy(words, shape, size);
	}
	ck_assert_uint_gt(refused, size);
	bctr_scratch_free(&scratch);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, every_word_may_be_wrong);
}
