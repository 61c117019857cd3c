/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_family_register_2d(
		    const char *group, const char *name, uint32_t rows,
		    uint32_t columns,
		    const struct bctr_family_2d_options *options,
		    struct bctr_family *family),
	    BCTR_CLEAR_(family));
BCTR_NOTHING_(void bctr_cells_add(uint64_t *cells, size_t index, uint64_t n));

/* The base of a disabled program has a word for any index. */
#define BCTR_FAMILY_CELLS(base, family, n) ((void)(family), (void)(n), (base))
#define BCTR_IN_MEMORY
#define bctr_cells_add(cells, index, n) bctr_add_at(cells, index, n)
