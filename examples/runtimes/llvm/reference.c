// SPDX-License-Identifier: MIT
/* The same work with no JIT and no benchctr, for LLVM's own tools to count. */
#include "work.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
	static const struct zlib linked = { compress2, uncompress, crc32,
					    adler32 };
	struct job *job;

	if (argc != 2)
		return 2;
	job = new_job(&linked, argv[1]);
	run_workloads(job);
	free(job);
	return 0;
}
