// SPDX-License-Identifier: MIT
/* Registering families and type profiles. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/family/handle.h"
#include "lib/family/label.h"

#include <benchctr/init.h>
#include <benchctr/type_profile.h>

int bctr_check_labels(const char *const *labels, uint32_t n)
{
	for (uint32_t i = 0; labels && i < n; i++) {
		int err = labels[i] ? bctr_check_name(labels[i], BCTR_MAX_NAME,
						      "the label") :
				      0;

		if (err)
			return bctr_fail(-err, "index %u: %s", i,
					 bctr_last_error());
	}
	return 0;
}

uint64_t bctr_hash_labels(const char *const *labels, uint32_t n)
{
	uint64_t hash = 0;

	for (uint32_t i = 0; labels && i < n; i++)
		if (labels[i])
			hash = bctr_hash_pair(hash + PAIR_HASH_START + i, labels[i], "") ?:
				       1;
	return hash;
}

/* Not by the cells' own labels, which may have been changed to be unique. */
int bctr_adopt_labels(struct family *family, uint64_t hash)
{
	const struct counter *cell = bctr_counter(family->first);
	uint64_t old = 0;

	if (!hash ||
	    atomic_compare_exchange_strong(&family->table_hash, &old, hash) ||
	    old == hash)
		return 0;
	return bctr_fail(
		EEXIST, "\"%.40s/%.60s\" is a family with other labels already",
		cell->group, cell->name);
}

int bctr_register_labelled(const char *group, const char *name,
			   enum bctr_cell kind, uint32_t n,
			   const struct bctr_family_options *options,
			   struct bctr_family *handle)
{
	struct family *family;
	int err = bctr_register_cells(group, name, kind, n, &family);

	if (!family)
		return err;
	err = bctr_adopt_labels(family, bctr_hash_labels(options->labels, n));
	/* First, so that no other cell can take its label. */
	err = err ?: bctr_label_cell(family->first + n, NULL);
	for (uint32_t i = 0; !err && options->labels && i < n; i++)
		if (options->labels[i])
			err = bctr_label_cell(family->first + i,
					      options->labels[i]);
	err = err   ?:
		      bctr_add_labeller(family, options->label,
					options->label_arg);
	if (!err)
		*handle = (struct bctr_family){ family->first, n };
	return err;
}

/*
 * Hosts index a handle whatever became of it, so one without slots gets a sink.
 */
struct bctr_family bctr_sink_handle(size_t n_cells)
{
	bool has_sink = bctr_sink_reach(min_size(n_cells, BCTR_MAX_CAPACITY));

	return (struct bctr_family){ .first = has_sink ? FIRST_SINK_ID : 0 };
}

int bctr_finish_handle(int err, struct bctr_family *handle, size_t n_cells)
{
	if (handle && !handle->n)
		*handle = bctr_sink_handle(n_cells);
	return bctr_note_refusal(err);
}

static int register_family(const char *group, const char *name, uint32_t n,
			   const struct bctr_family_options *given,
			   struct bctr_family *family)
{
	struct bctr_family_options options;
	int err;

	if (!family)
		return bctr_fail_null("the place for the family");
	*family = (struct bctr_family){ 0 };
	if (!n)
		return bctr_fail(EINVAL, "a family needs at least one index");
	if (n >= BCTR_MAX_CAPACITY)
		return bctr_fail(ENOSPC,
				 "a family of %u is past the limit of %u slots",
				 n, BCTR_MAX_CAPACITY);
	err = bctr_read_sized(&options, given, label_arg, "family options");
	err = err ?: bctr_check_labels(options.labels, n);
	return err   ?:
		       bctr_register_labelled(group, name, BCTR_CELL_FAMILY, n,
					      &options, family);
}

int bctr_family_register(const char *group, const char *name, uint32_t n,
			 const struct bctr_family_options *options,
			 struct bctr_family *family)
{
	bctr_first_use();
	return bctr_finish_handle(register_family(group, name, n, options,
						  family),
				  family, (size_t)n + 1);
}

int bctr_read_type_options(const struct bctr_type_profile_options *given,
			   struct bctr_family_options *labels, uint32_t *n)
{
	struct bctr_type_profile_options options;
	int err =
		bctr_read_sized(&options, given, reserved, "type profile options") ?:
			bctr_check_flags(0, 0, options.reserved,
					 "type profile options");

	if (err)
		return err;
	if (options.rows > BCTR_MAX_TYPE_ROWS)
		return bctr_fail(
			E2BIG,
			"%u rows are more than a type profile's limit of %d",
			options.rows, BCTR_MAX_TYPE_ROWS);
	labels->label = options.label;
	labels->label_arg = options.label_arg;
	*n = 1 + (options.rows ?: BCTR_DEFAULT_TYPE_ROWS);
	return 0;
}

void bctr_find_keys(struct bctr_type_profile *profile)
{
	profile->keys_ = NULL;
	if (!profile->cells.n)
		return;
	bctr_keys_show();
	profile->keys_ = bctr_shared_keys() + profile->cells.first;
}

static int register_type_profile(const char *group, const char *name,
				 const struct bctr_type_profile_options *given,
				 struct bctr_type_profile *profile)
{
	struct bctr_family_options labels = { 0 };
	uint32_t n;
	int err;

	if (!profile)
		return bctr_fail_null("the place for the type profile");
	*profile = (struct bctr_type_profile){ 0 };
	err = bctr_read_type_options(given, &labels, &n);
	err = err   ?:
		      bctr_register_labelled(group, name,
					     BCTR_CELL_TYPE_PROFILE, n, &labels,
					     &profile->cells);
	bctr_find_keys(profile);
	return err;
}

int bctr_type_profile_register(const char *group, const char *name,
			       const struct bctr_type_profile_options *options,
			       struct bctr_type_profile *profile)
{
	bctr_first_use();
	return bctr_finish_handle(
		register_type_profile(group, name, options, profile),
		profile ? &profile->cells : NULL, BCTR_MAX_TYPE_ROWS + 2);
}
