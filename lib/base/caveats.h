/* SPDX-License-Identifier: MIT */
/* What the library and the command both say of counts that may be low. */
#ifndef LIB_BASE_CAVEATS_H
#define LIB_BASE_CAVEATS_H

#include <inttypes.h>

#define INEXACT_CAVEAT \
	"inexact counts may be low: code added to the base of a thread that had no block; see BCTR_SITE_ATTACHED"
#define REFUSED_CAVEAT                    \
	"counts are missing, as %" PRIu64 \
	" registration(s) were refused: a bad name or option, a full registry, or no memory"

#endif
