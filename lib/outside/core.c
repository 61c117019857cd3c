// SPDX-License-Identifier: MIT
/* Reading a core file: an ELF file whose segments are a process's memory. */
#include "lib/base/descriptor.h"
#include "lib/outside/search.h"

#include <elf.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#define OUR_BYTE_ORDER (BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB)
#define MAX_SEGMENTS (1 << 22)
/* No library has so much data, but heaps do. */
#define MAX_DATA_SIZE (1 << 28)

static int read_header(struct source *source, Elf64_Ehdr *header, size_t *n)
{
	int err = bctr_source_read(source, 0, header, sizeof(*header));
	Elf64_Shdr first;

	if (err && err != -EFAULT)
		return err;
	if (err || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return bctr_fail(
			EBADMSG,
			"%.100s is not a core file; unpack one that is compressed, as with coredumpctl dump -o",
			source->name);
	if (header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_ident[EI_DATA] != OUR_BYTE_ORDER)
		return bctr_fail(
			EPROTO,
			"%.100s is from a machine with another word size or byte order; read it on such a one",
			source->name);
	if (header->e_type != ET_CORE)
		return bctr_fail(
			EBADMSG,
			"%.100s is a program or a library, not a core file",
			source->name);
	*n = header->e_phnum;
	if (*n == PN_XNUM &&
	    !bctr_source_read(source, header->e_shoff, &first, sizeof(first)))
		*n = first.sh_info;
	if (!*n || *n > MAX_SEGMENTS ||
	    header->e_phentsize != sizeof(Elf64_Phdr))
		return bctr_fail_damaged(
			source, "its list of segments has a wrong size");
	return 0;
}

/* Those that we could have written to. */
static int read_segments(struct source *source, const Elf64_Ehdr *header,
			 struct segment *segments, size_t *n)
{
	size_t kept = 0;

	for (size_t i = 0; i < *n; i++) {
		Elf64_Phdr part;
		int err = bctr_source_read(source,
					   header->e_phoff + i * sizeof(part),
					   &part, sizeof(part));

		if (err)
			return err == -EFAULT ?
				       bctr_fail_damaged(source,
							 "it is cut off") :
				       err;
		if (part.p_type == PT_LOAD && part.p_flags & PF_W)
			segments[kept++] = (struct segment){
				part.p_vaddr, part.p_filesz ?: part.p_memsz,
				part.p_offset, !part.p_filesz
			};
	}
	*n = kept;
	return 0;
}

static int search_core(struct anchor_search *search)
{
	struct source *source = &search->source;
	struct segment *segments;
	Elf64_Ehdr header;
	size_t n;
	int err = read_header(source, &header, &n);

	if (err)
		return err;
	if (n * sizeof(Elf64_Phdr) > source->budget / 8)
		return bctr_fail_damaged(source, "it is cut off");
	segments = calloc(n, sizeof(*segments));
	if (!segments)
		return bctr_fail_memory("a core's segments");
	err = read_segments(source, &header, segments, &n);
	source->segments = segments;
	source->n_segments = n;
	/* For finding each one's place, in the list. */
	source->budget += min_size(n * n, UINT32_MAX);
	for (size_t i = 0; !err && i < n; i++)
		if (!segments[i].is_left_out)
			err = bctr_search(search, segments[i].address,
					  min_size(segments[i].size,
						   MAX_DATA_SIZE));
	free(segments);
	return err ?: bctr_search_result(search);
}

int bctr_outside_core(const char *path,
		      const struct bctr_outside_options *given)
{
	struct anchor_search search = { .source.name = path,
					.known = { .has_ended = true,
						   .output = STORE_OUTPUTS } };
	int err = bctr_read_outside_options(&search.options, given), cancel;
	struct stat file;

	if (err || !path)
		return err ?: bctr_fail_null("the core's path");
	cancel = forbid_cancel();
	search.known.flags = search.options.flags;
	search.source.fd = open_high(path, O_RDONLY | O_NONBLOCK, 0);
	if (search.source.fd < 0 || fstat(search.source.fd, &file)) {
		err = -errno;
		bctr_explain("%.150s: %s", path, strerror(-err));
	} else {
		search.source.budget = budget_for(file.st_size);
		search.end_time_ns =
			file.st_mtim.tv_sec * NS_PER_S + file.st_mtim.tv_nsec;
		err = search_core(&search);
	}
	if (search.source.fd >= 0)
		close(search.source.fd);
	restore_cancel(cancel);
	return err;
}
