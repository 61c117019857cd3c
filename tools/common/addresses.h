/* SPDX-License-Identifier: MIT */
/*
 * A type profile's cell with no label is named by its key. If that is an
 * address it differs from run to run, so runs are compared by the sum of such
 * cells at each site.
 */
#ifndef TOOLS_COMMON_ADDRESSES_H
#define TOOLS_COMMON_ADDRESSES_H

#include "lib/base/address.h"
#include "tools/common/by_name.h"
#include "tools/common/command.h"

#include <benchctr/snapshot.h>
#include <stdbool.h>

#define FOLDED_ADVICE \
	FOLDED_LABEL  \
	" is the total of a type profile's addresses, which differ from run to run; a label callback gives a row for each type"

/*
 * Gives a copy, without threads, in which each site has one cell for its
 * addresses and its overflow; or NULL if no cell is named by an address.
 * Failures are reported here.
 */
enum status fold_addresses(const struct bctr_snapshot *run,
			   struct bctr_snapshot **folded);

bool has_folded_cell(const struct by_name *rows);

#endif
