// SPDX-License-Identifier: MIT
#include "tools/common/outside.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of /proc/PID/stat, as proc(5) numbers them. */
enum {
	FIELD_STATE = 3,
	FIELD_PARENT = 4,
	FIELD_CHILDREN_USER = 16,
	FIELD_CHILDREN_SYSTEM = 17,
	FIELD_THREADS = 20,
	FIELD_START = 22
};

static int visit(struct bctr_snapshot *snapshot, void *taker)
{
	return hand_over(*(struct taker *)taker, snapshot);
}

#define OPTIONS(flags, taker)                                                 \
	(&(struct bctr_outside_options){ sizeof(struct bctr_outside_options), \
					 visit, taker, flags, 0 })

int outside_process(int32_t pid, uint32_t flags, struct taker to)
{
	return bctr_outside_process(pid, OPTIONS(flags, &to));
}

int outside_core(const char *path, uint32_t flags, struct taker to)
{
	return bctr_outside_core(path, OPTIONS(flags, &to));
}

int outside_stores(const char *output, uint32_t flags, struct taker to)
{
	return bctr_outside_stores(output, OPTIONS(flags, &to));
}

enum status outside_status(int result)
{
	return result < 0 ? fail("%s", bctr_last_error()) : (enum status)result;
}

bool proc_read(int32_t pid, struct proc_entry *entry)
{
	uint64_t fields[FIELD_START + 1];
	char text[1024], *at, state;
	ssize_t length;
	int fd;

	snprintf(text, sizeof(text), "/proc/%d/stat", pid);
	fd = open(text, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, text, sizeof(text) - 1);
	close(fd);
	text[length < 0 ? 0 : length] = '\0';
	/* The program's name comes before this, and may hold anything. */
	at = strrchr(text, ')');
	if (!at || strlen(at) < 3)
		return false;
	state = at[2];
	at += 3;
	for (int i = FIELD_STATE + 1; i <= FIELD_START; i++)
		fields[i] = strtoull(at, &at, 10);
	*entry = (struct proc_entry){ pid, fields[FIELD_PARENT],
				      fields[FIELD_START],
				      fields[FIELD_CHILDREN_USER] +
					      fields[FIELD_CHILDREN_SYSTEM] };
	/* A first thread that has ended before the others is a zombie too. */
	return !strchr("ZX", state) || fields[FIELD_THREADS] > 1;
}

static int is_number(const struct dirent *entry)
{
	return isdigit((unsigned char)entry->d_name[0]);
}

int32_t *proc_list(const char *folder)
{
	struct dirent **entries;
	int n = scandir(folder, &entries, is_number, versionsort);
	int32_t *numbers;

	if (n < 0)
		return NULL;
	numbers = calloc(n + 1, sizeof(*numbers));
	for (int i = 0; i < n; i++) {
		if (numbers)
			numbers[i] = strtol(entries[i]->d_name, NULL, 10);
		free(entries[i]);
	}
	free(entries);
	return numbers;
}
