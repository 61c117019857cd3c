/* SPDX-License-Identifier: MIT */
/*
 * A sparse file as a small one: again and again an offset in 4 bytes, a length
 * in 1, and that many bytes. Numbers are little-endian.
 */
#ifndef TESTS_STORE_EXTENTS_H
#define TESTS_STORE_EXTENTS_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EXTENT_HEAD 5

static inline bool unpack_extents(int fd, const char *bytes, size_t size)
{
	for (size_t at = 0, length; at + EXTENT_HEAD < size; at += length) {
		uint32_t offset;

		memcpy(&offset, bytes + at, sizeof(offset));
		length = (uint8_t)bytes[at + sizeof(offset)];
		at += EXTENT_HEAD;
		length = length < size - at ? length : size - at;
		if (pwrite(fd, bytes + at, length, le32toh(offset)) < 0)
			return false;
	}
	return !ftruncate(fd, (off_t)1 << 32);
}

static inline void pack_extents(int fd, FILE *to)
{
	static const char zeros[64];
	char bytes[sizeof(zeros)];

	for (off_t at = 0; (at = lseek(fd, at, SEEK_DATA)) >= 0 &&
			   pread(fd, bytes, sizeof(bytes), at) > 0;
	     at += sizeof(bytes)) {
		uint32_t offset = htole32(at);

		if (!memcmp(bytes, zeros, sizeof(bytes)))
			continue;
		fwrite(&offset, sizeof(offset), 1, to);
		fputc(sizeof(bytes), to);
		fwrite(bytes, sizeof(bytes), 1, to);
	}
}

#endif
