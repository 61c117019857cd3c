// SPDX-License-Identifier: MIT
/*
 * What is in a jitdump: a header, and then for each piece of code its source
 * lines, if any, and its bytes. Numbers are in the host's byte order. See
 * tools/perf/Documentation/jitdump-specification.txt in Linux.
 */
#include "lib/base/libc.h"
#include "lib/base/pages.h"
#include "lib/base/util.h"
#include "lib/symbols/jitdump.h"

#include <elf.h>
#include <string.h>
#include <sys/syscall.h>

#define MAGIC 0x4a695444
#define VERSION_OF_FORMAT 1
/* perf holds sizes in an int. Larger code is in the map alone. */
#define MAX_CODE_SIZE (INT32_MAX / 2)

enum {
	RECORD_LOAD = 0,
	RECORD_LINES = 2
};

struct header {
	uint32_t magic, version, size, machine, padding, pid;
	uint64_t time, flags;
};

struct record {
	uint32_t kind, size;
	uint64_t time;
};

/* The name follows, and then the code. */
struct load_record {
	struct record record;
	uint32_t pid, tid;
	uint64_t mapped_at, start, size, index;
};

/* Each entry follows, unaligned, with its file's name after it. */
struct lines_record {
	struct record record;
	uint64_t start, n_entries;
};

struct line_entry {
	uint64_t address;
	uint32_t line, discriminator;
};

/* From the linker: the ELF header of the file that we are part of. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

/* perf names a file after each index. A child goes on from its parent's. */
static _Atomic uint64_t next_index;

int bctr_jitdump_write_header(int fd)
{
	const struct header header = {
		.magic = MAGIC,
		.version = VERSION_OF_FORMAT,
		.size = sizeof(header),
		.machine = __ehdr_start.e_machine,
		.pid = getpid(),
		.time = clock_ns(CLOCK_MONOTONIC),
	};

	return bctr_kept_append(fd, &header, sizeof(header));
}

static int overwrite(int fd, const void *bytes, size_t size, off_t at)
{
	return TEMP_FAILURE_RETRY(pwrite(fd, bytes, size, at)) < 0 ? -errno : 0;
}

int bctr_jitdump_write_inherited(int fd, const struct kept_file *parents)
{
	const uint32_t ids[] = { getpid(), getpid() };
	int err = bctr_kept_copy(parents, fd);
	struct record record;

	/* With O_APPEND, pwrite() would append too. */
	if (err || fcntl(fd, F_SETFL, KEPT_FLAGS & ~O_APPEND))
		return err ?: -errno;
	err = overwrite(fd, ids, sizeof(ids[0]), offsetof(struct header, pid));
	for (off_t at = sizeof(struct header); !err && at < parents->length;
	     at += record.size) {
		record.size = 0;
		if (TEMP_FAILURE_RETRY(pread(fd, &record, sizeof(record), at)) <
		    0)
			return -errno;
		if (record.size < sizeof(record))
			return -EIO;
		if (record.kind == RECORD_LOAD)
			err = overwrite(fd, ids, sizeof(ids),
					at + offsetof(struct load_record, pid));
	}
	return err ?: fcntl(fd, F_SETFL, KEPT_FLAGS) ? -errno : 0;
}

/* The last line comes twice, as perf ends the table at its last address. */
static struct bctr_perf_line line_entry_at(const struct named_code *code,
					   size_t i)
{
	struct bctr_perf_line line =
		code->lines[min_size(i, code->n_lines - 1)];

	if (i == code->n_lines)
		line.offset = code->size;
	return line;
}

static int write_lines(int fd, const struct named_code *code, uint64_t time)
{
	struct lines_record head = { .record = { RECORD_LINES, 0, time },
				     .start = (uintptr_t)code->start,
				     .n_entries = code->n_lines + 1 };
	size_t size = sizeof(head);
	char *bytes, *at;
	int err;

	for (size_t i = 0; i < head.n_entries; i++)
		size += sizeof(struct line_entry) +
			strlen(line_entry_at(code, i).file) + 1;
	if (size > INT32_MAX)
		return -EFBIG;
	bytes = bctr_map(size);
	if (!bytes)
		return -ENOMEM;
	head.record.size = size;
	at = mempcpy(bytes, &head, sizeof(head));
	for (size_t i = 0; i < head.n_entries; i++) {
		struct bctr_perf_line line = line_entry_at(code, i);
		struct line_entry entry = { head.start + line.offset, line.line,
					    0 };

		at = stpcpy(mempcpy(at, &entry, sizeof(entry)), line.file) + 1;
	}
	err = bctr_kept_append(fd, bytes, size);
	bctr_unmap(bytes, size);
	return err;
}

/*
 * Only the kernel reads the code, past any sanitizer's write(), so a bad
 * address cannot crash us. Zeros stand for the rest, and perf still has the
 * name.
 */
static int write_bytes(int fd, const char *bytes, size_t size)
{
	off_t start = lseek(fd, 0, SEEK_END);
	int err = start < 0 ? -errno : bctr_kept_check_size(start + size);

	for (size_t done = 0; !err && done < size;) {
		long length = TEMP_FAILURE_RETRY(
			syscall(SYS_write, fd, bytes + done, size - done));

		if (length <= 0)
			err = length ? -errno : -ENOSPC;
		done += length;
	}
	if (err == -EFAULT)
		err = TEMP_FAILURE_RETRY(ftruncate(fd, start + size)) ? -errno :
									0;
	return err;
}

int bctr_jitdump_write_code(int fd, const struct named_code *code)
{
	size_t name_size = strlen(code->name) + 1;
	const struct load_record load = {
		.record = { RECORD_LOAD, sizeof(load) + name_size + code->size,
			    clock_ns(CLOCK_MONOTONIC) },
		.pid = getpid(),
		.tid = syscall(SYS_gettid),
		.mapped_at = (uintptr_t)code->start,
		.start = (uintptr_t)code->start,
		.size = code->size,
		.index = next_index++,
	};
	int err;

	if (code->size > MAX_CODE_SIZE)
		return 0;
	err = code->n_lines ? write_lines(fd, code, load.record.time) : 0;
	if (!err)
		err = bctr_kept_append(fd, &load, sizeof(load));
	if (!err)
		err = bctr_kept_append(fd, code->name, name_size);
	return err ?: write_bytes(fd, code->start, code->size);
}
