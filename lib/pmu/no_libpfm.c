// SPDX-License-Identifier: MIT
/* In place of libpfm.c, under --without-libpfm. */
#include "lib/pmu/event.h"

#include <errno.h>

void bctr_encode_native(const char *name, struct event *event)
{
	bctr_event_refuse(
		event, EINVAL,
		"it is not one of perf's generic events; check its spelling, use a raw code such as r00c0, or build benchctr with libpfm4");
}

int bctr_list_native(name_visitor visit, void *arg)
{
	return 0;
}

void bctr_native_after_fork(void)
{
}
