/* SPDX-License-Identifier: MIT */
/* Gathers the counters of gcc or clang, so that the benchmark can sum them. */
SECTIONS {
	__llvm_prf_cnts : ALIGN(64) {
		counts_start = .;
		*(.bss.__gcov0.* __llvm_prf_cnts)
		counts_end = .;
	}
} INSERT AFTER .data;
