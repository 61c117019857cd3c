/* SPDX-License-Identifier: MIT */
/* The hottest parts of a JIT profile. */
#ifndef TOOLS_REPORT_HTML_PROFILE_H
#define TOOLS_REPORT_HTML_PROFILE_H

#include "tools/read/members.h"
#include "tools/report/data.h"

/* Puts the fields of one row. A failure stays in the profile's document. */
void put_profile(struct data *data, const struct members *profile);

#endif
