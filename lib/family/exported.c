// SPDX-License-Identifier: MIT
/* The headers' inline functions once more, for FFI callers. */
#define BCTR_CELLS_INLINE_

#include <benchctr/type_profile.h>
