/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_dump_options_set(struct bctr_dump_options *options,
				      const char *name, const char *value),
	    0);
BCTR_GIVES_(int bctr_dumper_start(const struct bctr_dump_options *options,
				  struct bctr_dumper **dumper),
	    BCTR_HANDLE_(bctr_dumper, dumper));
BCTR_GIVES_(int bctr_dumper_stop(struct bctr_dumper *dumper), 0);
BCTR_GIVES_(int bctr_dumper_stop_all(void), 0);
BCTR_NOTHING_(void bctr_dump_request(void));
BCTR_GIVES_(int bctr_dump_flush(void), 0);
BCTR_GIVES_(int bctr_window_begin(const char *name,
				  struct bctr_window **window),
	    BCTR_HANDLE_(bctr_window, window));
BCTR_GIVES_(int bctr_window_end(struct bctr_window *window,
				struct bctr_snapshot **snapshot),
	    BCTR_HANDLE_(bctr_snapshot, snapshot));
