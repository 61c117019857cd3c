// SPDX-License-Identifier: MIT
/*
 * Registering families with rows and columns. Only the labels of the two axes
 * are kept. A cell gets its own when it is first seen to have counted.
 */
#include "lib/base/pages.h"
#include "lib/base/sized.h"
#include "lib/core/axes.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/family/handle.h"
#include "lib/family/label.h"

#include <benchctr/init.h>
#include <benchctr/table.h>
#include <stdio.h>

struct table_shape {
	uint32_t rows, columns;
	struct bctr_family_2d_options options;
};

static int check_shape(const struct table_shape *shape)
{
	const struct bctr_family_2d_options *options = &shape->options;

	if (!shape->rows || !shape->columns)
		return bctr_fail(EINVAL, "a family needs a row and a column");
	if (options->stride < shape->columns)
		return bctr_fail(EINVAL,
				 "a stride of %u has no room for %u columns",
				 options->stride, shape->columns);
	if (shape->rows > BCTR_MAX_AXIS || options->stride > BCTR_MAX_AXIS)
		return bctr_fail(E2BIG,
				 "%u rows of %u are past an axis's limit of %d",
				 shape->rows, options->stride, BCTR_MAX_AXIS);
	return bctr_check_flags(0, 0, options->reserved, "2d family options") ?:
		       bctr_check_labels(options->row_labels, shape->rows)    ?:
		       bctr_check_labels(options->column_labels,
					 shape->columns);
}

static uint64_t hash_of(const struct table_shape *shape)
{
	const struct bctr_family_2d_options *options = &shape->options;
	uint64_t hash = bctr_hash_labels(options->row_labels, shape->rows);

	hash = bctr_hash_pair(hash + shape->rows, options->column_sums ?: "",
			      "");
	hash += bctr_hash_labels(options->column_labels, shape->columns);
	return hash + shape->columns ?: 1;
}

/* Two that are alike would leave it to chance which cell gets a plain label. */
static struct store_name *new_label(unsigned int kind, uint32_t n,
				    const char *const *labels, uint32_t index)
{
	const char *label = labels ? labels[index] : NULL;
	char number[NUMBER_SIZE];

	for (uint32_t i = 0; label && i < index; i++)
		if (labels[i] && !strcmp(labels[i], label))
			label = NULL;
	if (!label)
		bctr_number_label(BCTR_CELL_FAMILY, index, false, number);
	return bctr_names_add(kind, n, label ?: number, "");
}

static bool fill_axes(struct axes *axes, const struct table_shape *shape,
		      bctr_id sums)
{
	struct store_name **label = axes->labels;

	axes->rows = shape->rows;
	axes->columns = shape->columns;
	axes->stride = shape->options.stride;
	for (uint32_t i = 0; i < axes->rows; i++) {
		*label = new_label(NAME_ROW, axes->stride,
				   shape->options.row_labels, i);
		if (!*label++)
			return false;
	}
	for (uint32_t i = 0; i < axes->columns; i++) {
		*label = new_label(NAME_COLUMN, sums ? sums + i : 0,
				   shape->options.column_labels, i);
		if (!*label++)
			return false;
	}
	return true;
}

/* Returns what is there afterwards, which another thread may have put. */
static struct axes *adopt_axes(struct axes *_Atomic *place, struct axes *axes)
{
	struct axes *old = NULL;

	/* Publishes them. Pairs with label_by_axes() and bctr_column_of(). */
	tsan_release(place);
	return atomic_compare_exchange_strong(place, &old, axes) ? axes : old;
}

static struct axes *axes_of(struct family *family,
			    const struct table_shape *shape, bctr_id sums)
{
	size_t size = sizeof(struct axes) +
		      (shape->rows + shape->columns) * sizeof(void *);
	struct axes *axes = family->axes;

	if (axes)
		return axes;
	axes = bctr_map(size);
	if (!axes)
		return NULL;
	axes->first = family->first;
	if (!fill_axes(axes, shape, sums) ||
	    adopt_axes(&family->axes, axes) != axes)
		bctr_unmap(axes, size);
	return family->axes;
}

/* Whoever finds it unfinished does it all, so that no one waits. */
static void publish(struct axes *axes)
{
	if (axes->is_published)
		return;
	for (uint32_t i = 0; i < axes->rows; i++)
		bctr_names_publish(axes->labels[i],
				   axes->first + i * axes->stride);
	for (uint32_t i = 0; i < axes->columns; i++)
		bctr_names_publish(axes->labels[axes->rows + i],
				   axes->first + i);
	axes->is_published = true;
}

static int give_axes(struct family *family, const struct table_shape *shape)
{
	const struct bctr_family_options labels = {
		.labels = shape->options.column_labels
	};
	const char *group = bctr_counter(family->first)->group;
	const char *name = shape->options.column_sums;
	struct bctr_family sums = { 0 };
	struct axes *axes;
	int err = name ? bctr_register_labelled(group, name, BCTR_CELL_FAMILY,
						shape->columns, &labels,
						&sums) :
			 0;

	if (err)
		return err;
	axes = axes_of(family, shape, sums.first);
	if (!axes)
		return bctr_fail_memory("a family's labels");
	if (name) {
		struct family *other = bctr_counter(sums.first)->family;

		bctr_has_column_sums = true;
		if (other->axes || family->summed ||
		    adopt_axes(&other->summed, axes) != axes)
			return bctr_fail(
				EEXIST,
				"\"%.40s/%.60s\" cannot hold the sums of \"%.60s\" as well",
				group, name, bctr_counter(axes->first)->name);
	}
	publish(axes);
	return 0;
}

static int register_2d(const char *group, const char *name,
		       struct table_shape *shape,
		       const struct bctr_family_2d_options *given,
		       struct bctr_family *handle)
{
	struct family *family = NULL;
	int err = bctr_read_sized(&shape->options, given, reserved,
				  "2d family options");

	shape->options.stride = shape->options.stride ?: shape->columns;
	if (!handle)
		return bctr_fail_null("the place for the family");
	*handle = (struct bctr_family){ 0 };
	err = err ?: check_shape(shape);
	err = err   ?:
		      bctr_register_cells(group, name, BCTR_CELL_FAMILY,
					  shape->rows * shape->options.stride,
					  &family);
	if (!family)
		return err;
	err = bctr_adopt_labels(family, hash_of(shape)) ?:
		      give_axes(family, shape);
	if (!err)
		*handle = (struct bctr_family){ family->first, family->n };
	return err;
}

int bctr_family_register_2d(const char *group, const char *name, uint32_t rows,
			    uint32_t columns,
			    const struct bctr_family_2d_options *options,
			    struct bctr_family *family)
{
	struct table_shape shape = { rows, .columns = columns };
	int err;

	bctr_first_use();
	err = register_2d(group, name, &shape, options, family);
	return bctr_finish_handle(
		err, family,
		(size_t)rows * max_u64(columns, shape.options.stride) + 1);
}
