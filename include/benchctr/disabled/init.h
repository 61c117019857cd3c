/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_init(const struct bctr_options *options), 0);
