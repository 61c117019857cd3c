// SPDX-License-Identifier: MIT
/*
 * A server closes its descriptors, changes its user and its root, and only then
 * starts threads and forks. So we keep no descriptor, and reach new parts of
 * the file by growing a mapping that we have. Offsets are never used twice, so
 * that is always forwards.
 */
#include "lib/store/file.h"
#include "lib/base/descriptor.h"
#include "lib/base/pages.h"
#include "lib/base/parse.h"
#include "lib/base/util.h"

#include <limits.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/syscall.h>

/* Only what is written takes memory. This lasts for 10^11 forks. */
#define FILE_SIZE (UINT64_C(1) << 62)
#define POPULATE_WRITE 23 /* older headers lack it */
#define MIN_STEP (UINT64_C(1) << 20)
#define MAX_STEP (UINT64_C(1) << 30)

struct store_header *_Atomic bctr_store;
static char path[PATH_MAX];
static struct known_file file;
/* Those who have not taken it yet count as one member, that never retires. */
static struct store_header *reserve;
/* A child uses the spare if the cursor was moving. They never both are. */
static struct store_span cursor, spare;

const char *bctr_store_folder(void)
{
	return bctr_get_variable("BENCHCTR_STORES") ?: "/dev/shm";
}

const char *bctr_store_path(void)
{
	return path;
}

uint64_t bctr_pid_namespace(void)
{
	struct stat namespace;

	return stat("/proc/self/ns/pid", &namespace) ? 0 : namespace.st_ino;
}

void bctr_store_give_back(void *pages, size_t size)
{
	/* The kernel refuses after mlockall(). */
	if (madvise(pages, size, MADV_REMOVE) && !munlock(pages, size))
		madvise(pages, size, MADV_REMOVE);
}

/*
 * Where a store would raise SIGBUS, as tmpfs is full, the kernel's own fails.
 */
static bool claim(char *pages, size_t size)
{
	/* Many at once, from Linux 5.14 on. */
	if (size > (size_t)getpagesize() &&
	    !madvise(pages, size, POPULATE_WRITE))
		return true;
	for (char *page = pages; page < pages + size; page += getpagesize()) {
		if (syscall(SYS_clock_getres, CLOCK_MONOTONIC, page)) {
			bctr_store_give_back(pages, page - pages);
			return false;
		}
		memset(page, 0, sizeof(struct timespec));
	}
	return true;
}

static char *swap_end(struct store_span *span, char *end)
{
	/* In order with the span, which a fork copies. Pairs with itself. */
	return __atomic_exchange_n(&span->end, end, __ATOMIC_SEQ_CST);
}

/*
 * Returns the `size` bytes that lie `skip` past span->end, and moves that on.
 */
static char *take_store(struct store_span *span, size_t skip, size_t size)
{
	size_t page = getpagesize(), length = skip + size + page;
	char *end = swap_end(span, NULL), *all;

	if (!end)
		return NULL;
	all = mremap(end, page, length, MREMAP_MAYMOVE);
	/* After mlockall() it counts against RLIMIT_MEMLOCK. */
	if (all == MAP_FAILED && !munlock(end, page))
		all = mremap(end, page, length, MREMAP_MAYMOVE);
	if (all == MAP_FAILED) {
		swap_end(span, end);
		return NULL;
	}
	if (skip)
		munmap(all, skip);
	span->end_offset += skip + size;
	swap_end(span, all + skip + size);
	return all + skip;
}

/* In shorter steps where address space is limited. */
static bool approach(struct store_span *span, uint64_t offset)
{
	for (uint64_t step = MAX_STEP; span->end_offset < offset;) {
		step = min_size(step, offset - span->end_offset);
		if (take_store(span, step, 0))
			continue;
		if (step <= MIN_STEP)
			return false;
		step = round_up(step / 2, getpagesize());
	}
	return true;
}

static char *begin_span(struct store_span *span, size_t size)
{
	uint64_t offset = atomic_fetch_add(&bctr_store->used, STORE_SPAN);
	size_t length = size + getpagesize();
	char *pages;

	errno = EFBIG;
	if (offset + STORE_SPAN > bctr_store->size)
		return NULL;
	pages = take_store(&cursor, offset - cursor.end_offset, length);
	if (!pages && approach(&cursor, offset))
		pages = take_store(&cursor, 0, length);
	if (pages)
		*span = (struct store_span){ offset, offset + size,
					     pages + size };
	return pages;
}

void *bctr_store_map(struct store_span *span, size_t from, size_t size)
{
	char *pages;

	/* After a failure, a span with nothing in it begins again. */
	if (!from)
		bctr_store_forget(span);
	else if (span->end_offset != span->offset + from)
		return NULL;
	pages = from ? take_store(span, 0, size) : begin_span(span, size);
	if (!pages)
		return NULL;
	if (!mprotect(pages, size, PROT_READ | PROT_WRITE) &&
	    claim(pages, size))
		return pages;
	munmap(pages, size);
	errno = ENOSPC;
	return NULL;
}

void bctr_store_forget(struct store_span *span)
{
	bctr_unmap(swap_end(span, NULL), getpagesize());
	span->offset = span->end_offset = 0;
}

/* So that no child has far to go. */
void bctr_store_before_fork(void)
{
	uint64_t used = bctr_store->used;

	atomic_fetch_add(&bctr_store->members, 1);
	if (used < bctr_store->size && used - spare.end_offset > MAX_STEP / 2) {
		approach(&cursor, used);
		approach(&spare, used);
	}
}

static void split_off(struct store_span *to, struct store_span *from)
{
	to->end_offset = from->end_offset;
	to->end = take_store(from, 0, getpagesize());
}

void bctr_store_after_fork(void)
{
	/* One that has only just reached `used` must not pass it. */
	if (!cursor.end || !spare.end)
		atomic_fetch_add(&bctr_store->used, STORE_SPAN);
	if (!cursor.end)
		split_off(&cursor, &spare);
	else if (!spare.end)
		split_off(&spare, &cursor);
}

/* A lock lasts as long as any mapping that was made through its descriptor. */
static void *lock_and_map(int fd, uint64_t byte)
{
	struct flock lock = { .l_type = F_RDLCK, .l_start = byte, .l_len = 1 };

	if (fcntl(fd, F_OFD_SETLK, &lock))
		return MAP_FAILED;
	return mmap(NULL, getpagesize(), PROT_NONE, MAP_SHARED, fd, 0);
}

bool bctr_store_hold(uint64_t offset)
{
	int cancel = forbid_cancel();
	void *page = MAP_FAILED;

	file.fd = open_high(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
	if (is_still_open(&file))
		page = lock_and_map(file.fd, offset);
	if (page != MAP_FAILED)
		madvise(page, getpagesize(), MADV_DONTFORK);
	if (file.fd >= 0)
		close(file.fd);
	restore_cancel(cancel);
	return page != MAP_FAILED;
}

static int set_up_store(int fd)
{
	const size_t page = getpagesize();
	struct store_header *header;
	struct rlimit limit = { 0 };
	struct statfs system;
	int err = -ENOSPC;
	char *ends;

	if (fstatfs(fd, &system))
		return -errno;
	/* A disk would stall the host's counts while it writes them back. */
	if (system.f_type != TMPFS_MAGIC)
		return -EMEDIUMTYPE;
	getrlimit(RLIMIT_FSIZE, &limit);
	limit.rlim_cur = min_size(limit.rlim_cur, FILE_SIZE);
	if (limit.rlim_cur < 2 * STORE_SPAN)
		return -EFBIG;
	header = ftruncate(fd, limit.rlim_cur) ? MAP_FAILED :
						 lock_and_map(fd, FAMILY_LOCK);
	if (header == MAP_FAILED)
		return -errno;
	ends = mmap(NULL, 2 * page, PROT_NONE, MAP_SHARED, fd,
		    (off_t)(STORE_SPAN - page));
	if (ends == MAP_FAILED ||
	    mprotect(header, page, PROT_READ | PROT_WRITE))
		err = -errno;
	else if (claim((char *)header, page))
		err = 0;
	if (err) {
		if (ends != MAP_FAILED)
			munmap(ends, 2 * page);
		munmap(header, page);
		return err;
	}
	spare = (struct store_span){ 0, STORE_SPAN - page, ends };
	cursor = (struct store_span){ 0, STORE_SPAN, ends + page };
	*header = (struct store_header){
		"",	    STORE_VERSION, limit.rlim_cur, bctr_pid_namespace(),
		STORE_SPAN, .members = 1
	};
	/* All else comes before the magic. Pairs with readers outside. */
	atomic_thread_fence(memory_order_release);
	memcpy(header->magic, HEADER_MAGIC, sizeof(HEADER_MAGIC));
	bctr_store = header;
	return 0;
}

int bctr_store_create(const char *name)
{
	const char *folder = bctr_store_folder();
	int cancel, fd, err;

	if (reserve && (geteuid() || access(path, F_OK))) {
		reserve->members++;
		bctr_store = reserve;
		reserve = NULL;
		return 0;
	}
	bctr_store_drop_reserve();
	if (strlen(folder) + strlen(name) + sizeof("/" STORE_PREFIX) > PATH_MAX)
		return -ENAMETOOLONG;
	stpcpy(stpcpy(stpcpy(path, folder), "/" STORE_PREFIX), name);
	cancel = forbid_cancel();
	fd = open_high(path, O_RDWR | O_CREAT | O_EXCL, 0600);
	err = fd < 0 ? -errno : set_up_store(fd);
	if (fd >= 0) {
		file = know_file(fd);
		/* Whatever the umask. */
		fchmod(fd, 0600);
		close(fd);
		if (err)
			unlink(path);
	}
	restore_cancel(cancel);
	return err;
}

static void let_go(struct store_header *header)
{
	bctr_store_forget(&cursor);
	bctr_store_forget(&spare);
	munmap(header, getpagesize());
}

void bctr_store_remove(void)
{
	/* Others may have taken the same reserve. */
	if (bctr_store->members == 1)
		unlink(path);
	let_go(atomic_exchange(&bctr_store, NULL));
}

void bctr_store_reserve(const char *process)
{
	char name[64];

	stpcpy(stpcpy(name, process), "-root");
	if (!geteuid() && !bctr_store_create(name))
		reserve = atomic_exchange(&bctr_store, NULL);
}

/* The last to hold it removes it, unless it has been used. */
void bctr_store_drop_reserve(void)
{
	struct flock lock = { .l_type = F_WRLCK,
			      .l_start = FAMILY_LOCK,
			      .l_len = 1 };
	struct store_header header;
	int cancel, fd;

	if (!reserve)
		return;
	let_go(reserve);
	reserve = NULL;
	cancel = forbid_cancel();
	fd = open_high(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
	if (fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) &&
	    lock.l_type == F_UNLCK &&
	    read(fd, &header, sizeof(header)) == sizeof(header) &&
	    header.members == 1)
		unlink(path);
	if (fd >= 0)
		close(fd);
	restore_cancel(cancel);
}

bool bctr_store_was_removed(void)
{
	char folder[PATH_MAX];
	struct stat found;

	if (!stat(path, &found) || errno != ENOENT)
		return false;
	*(char *)mempcpy(folder, path, strrchr(path, '/') + 1 - path) = '\0';
	return !stat(folder, &found) && found.st_dev == file.device;
}
