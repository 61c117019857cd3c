/* SPDX-License-Identifier: MIT */
#ifndef LIB_SYMBOLS_PERF_MAP_H
#define LIB_SYMBOLS_PERF_MAP_H

/* For start-up: the file waits for the first add, so most processes have none.
 */
void bctr_perf_map_switch_on(void);

void bctr_perf_map_after_fork(void);

#endif
