// SPDX-License-Identifier: MIT
#include "list.h"

example_fn bank_entry;
example_fn bfs_entry;
example_fn hashmap_entry;
example_fn json_entry;
example_fn lz_entry;
example_fn matmul_entry;
example_fn queens_entry;
example_fn sha256_entry;
example_fn sort_entry;
example_fn vm_entry;

const struct example examples[] = {
	{ "bank", bank_entry },	      { "bfs", bfs_entry },
	{ "hashmap", hashmap_entry }, { "json", json_entry },
	{ "lz", lz_entry },	      { "matmul", matmul_entry },
	{ "queens", queens_entry },   { "sha256", sha256_entry },
	{ "sort", sort_entry },	      { "vm", vm_entry },
};

const size_t n_examples = sizeof(examples) / sizeof(examples[0]);
