/* SPDX-License-Identifier: MIT */
/* What zlib is given to do. An error ends the program. */
#ifndef WORK_H
#define WORK_H

#include <stdbool.h>
#include <zlib.h>

#define MAX_THREADS 8
#define MAX_TEXT (256 << 10)

struct zlib {
	typeof(compress2) *compress2;
	typeof(uncompress) *uncompress;
	typeof(crc32) *crc32;
	typeof(adler32) *adler32;
};

/* One thread's. */
struct job {
	const struct zlib *zlib;
	unsigned char text[MAX_TEXT], packed[2 * MAX_TEXT], unpacked[MAX_TEXT];
	unsigned long text_size, packed_size;
};

struct workload {
	const char *name;
	void (*run)(struct job *job);
	unsigned int passes; /* in one timing */
};

#define N_WORKLOADS 5
extern const struct workload workloads[N_WORKLOADS];

/* The text is the start of that file. */
struct job *new_job(const struct zlib *zlib, const char *path);

/* Each workload once. It is a thread's function, and takes a job. */
void *run_workloads(void *job);

#endif
