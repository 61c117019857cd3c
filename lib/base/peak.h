/* SPDX-License-Identifier: MIT */
/*
 * A process's most resident memory since its exec. getrusage() will not do: it
 * includes the memory of the program that the exec replaced.
 */
#ifndef LIB_BASE_PEAK_H
#define LIB_BASE_PEAK_H

#include "lib/base/descriptor.h"

#include <stdint.h>

/* From a status file of /proc, in which a line may have any length. Or 0. */
static inline uint64_t read_peak_bytes(const char *path)
{
	static const char key[] = "\nVmHWM:";
	int fd = open_high(path, O_RDONLY, 0);
	size_t matched = 0;
	uint64_t kib = 0;
	char text[512];

	if (fd < 0)
		return 0;
	for (ssize_t n; (n = read(fd, text, sizeof(text))) > 0;) {
		for (const char *c = text; c < text + n; c++) {
			if (key[matched]) {
				matched = *c == key[matched] ? matched + 1 :
							       *c == key[0];
			} else if (*c >= '0' && *c <= '9') {
				kib = 10 * kib + (*c - '0');
			} else if (kib) {
				close(fd);
				return kib << 10;
			}
		}
	}
	close(fd);
	return 0;
}

#endif
