// SPDX-License-Identifier: MIT
#include "work.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MESSAGE_SIZE 2000
#define N_MESSAGES 32

static void pack(struct job *job, size_t start, size_t size, int level)
{
	job->packed_size = sizeof(job->packed);
	if (job->zlib->compress2(job->packed, &job->packed_size,
				 job->text + start, size, level) != Z_OK)
		errx(1, "compress2() failed");
}

static void unpack(struct job *job, size_t start, size_t size)
{
	unsigned long found = sizeof(job->unpacked);

	if (job->zlib->uncompress(job->unpacked, &found, job->packed,
				  job->packed_size) != Z_OK ||
	    found != size ||
	    memcmp(job->unpacked, job->text + start, size) != 0)
		errx(1, "uncompress() did not give the text back");
}

static void messages(struct job *job)
{
	for (size_t i = 0; i < N_MESSAGES; i++) {
		pack(job, i * MESSAGE_SIZE, MESSAGE_SIZE, 6);
		unpack(job, i * MESSAGE_SIZE, MESSAGE_SIZE);
	}
}

static void deflate_fastest(struct job *job)
{
	pack(job, 0, job->text_size, 1);
}

static void deflate_default(struct job *job)
{
	pack(job, 0, job->text_size, 6);
}

/* What the workload before it has packed. */
static void inflate_text(struct job *job)
{
	unpack(job, 0, job->text_size);
}

static void checksums(struct job *job)
{
	job->zlib->crc32(0, job->text, job->text_size);
	job->zlib->adler32(1, job->text, job->text_size);
}

const struct workload workloads[N_WORKLOADS] = {
	{ "messages", messages, 10 },
	{ "deflate -1", deflate_fastest, 10 },
	{ "deflate -6", deflate_default, 3 },
	{ "inflate", inflate_text, 40 },
	{ "checksums", checksums, 200 },
};

struct job *new_job(const struct zlib *zlib, const char *path)
{
	struct job *job = calloc(1, sizeof(*job));
	FILE *file = fopen(path, "rb");

	if (!job || !file)
		err(1, "%s", path);
	job->zlib = zlib;
	job->text_size = fread(job->text, 1, sizeof(job->text), file);
	fclose(file);
	return job;
}

void *run_workloads(void *job)
{
	for (size_t i = 0; i < N_WORKLOADS; i++)
		workloads[i].run(job);
	return NULL;
}
