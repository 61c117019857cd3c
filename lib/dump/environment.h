/* SPDX-License-Identifier: MIT */
#ifndef LIB_DUMP_ENVIRONMENT_H
#define LIB_DUMP_ENVIRONMENT_H

/* The capacity and the groups that are off. Never calls malloc. */
void bctr_environment_apply_limits(void);

/* Never calls malloc either. */
void bctr_environment_apply_perf_map(void);

/* Does nothing, and calls no malloc, unless a dump variable is set. */
void bctr_environment_start_dumper(void);

#endif
