/* SPDX-License-Identifier: MIT */
/* The hottest parts of a JIT profile. */
#ifndef TOOLS_REPORT_HTML_PROFILE_H
#define TOOLS_REPORT_HTML_PROFILE_H

#include "tools/common/command.h"
#include "tools/report/html/data.h"

struct json_object;

/* Puts the fields of one row. A profile that lacks a part is reported here. */
enum status put_profile(struct data *data, struct json_object *object,
			const char *file, uint64_t line);

#endif
