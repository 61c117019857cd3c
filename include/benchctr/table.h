/* SPDX-License-Identifier: MIT */
/*
 * For dispatch loops: a family's cells as a plain table, and families with rows
 * and columns.
 */
#ifndef BENCHCTR_TABLE_H
#define BENCHCTR_TABLE_H

#include <benchctr/family.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BCTR_MAX_AXIS 4096

struct bctr_family_2d_options {
	size_t size;
	/* Copied. One that is NULL or repeated gives way to its index. */
	const char *const *row_labels;
	const char *const *column_labels;
	/* The name of a family to show each column's sum in, or NULL. */
	const char *column_sums;
	uint32_t stride; /* cells from one row to the next; 0 for `columns` */
	uint32_t reserved;
};

/*
 * As bctr_family_register(), for rows * stride cells. The index of a cell is
 * row * stride + column, and its label is "ROW, COLUMN".
 */
BCTR_API int
bctr_family_register_2d(const char *group, const char *name, uint32_t rows,
			uint32_t columns,
			const struct bctr_family_2d_options *options,
			struct bctr_family *family);

/*
 * The family's cells in the block at `base`, as a uint64_t *. `n` is a
 * constant: the number of cells that you register. Indices up to it are safe,
 * whatever became of the registration, and before it. A spare table in your
 * own data sees to that, as there may be no memory for another.
 */
#define BCTR_FAMILY_CELLS(base, family, n)                     \
	__extension__({                                        \
		static uint64_t bctr_spare_[(n) + 1];          \
		bctr_family_cells_(base, family, bctr_spare_); \
	})

/* Adds n to cells[index], as bctr_add_at() does. The index is not tested. */
BCTR_API void bctr_cells_add(uint64_t *cells, size_t index, uint64_t n);

BCTR_INLINE_ uint64_t *bctr_family_cells_(uint64_t *base,
					  const struct bctr_family *family,
					  uint64_t *spare)
{
	if (__builtin_expect(!family->first, 0))
		return spare;
	return base + family->first;
}

BCTR_INLINE_ void bctr_cells_add(uint64_t *cells, size_t index, uint64_t n)
{
	bctr_bump_(cells + index, n);
}

#ifdef __cplusplus
}
#endif

#endif
