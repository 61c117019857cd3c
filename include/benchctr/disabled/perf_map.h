/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_perf_map_enable(void), 0);
BCTR_GIVES_(int bctr_perf_map_is_enabled(void), 0);
BCTR_GIVES_(int bctr_perf_map_add(const void *code, size_t size,
				  const char *name),
	    0);
BCTR_GIVES_(int bctr_perf_map_add_lines(const void *code, size_t size,
					const char *name,
					const struct bctr_perf_line *lines,
					size_t n),
	    0);
