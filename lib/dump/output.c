// SPDX-License-Identifier: MIT
/* What the name of an output means. */
#include "lib/dump/output.h"
#include "lib/base/error.h"
#include "lib/base/parse.h"

#include <stdlib.h>
#include <string.h>

/* Opening these anew would give a second offset into the host's own file. */
static int standard_fd(const char *name)
{
	if (!strcmp(name, "-") || !strcasecmp(name, "stdout") ||
	    !strcmp(name, "/dev/stdout"))
		return STDOUT_FILENO;
	if (!name[0] || !strcasecmp(name, "stderr") ||
	    !strcmp(name, "/dev/stderr"))
		return STDERR_FILENO;
	return -1;
}

static int named_fd(const char *name)
{
	struct span rest = { name, strlen(name) };
	uint64_t fd;

	return (bctr_take_prefix(&rest, "/dev/fd/") ||
		bctr_take_prefix(&rest, "/proc/self/fd/")) &&
			       bctr_parse_whole(rest, INT_MAX, &fd) ?
		       (int)fd :
		       -1;
}

bool bctr_expand(const char *pattern, pid_t pid,
		 char path[static EXPANDED_SIZE])
{
	bool has_pid = false;
	char *end = path;

	for (; *pattern && end - path < PATH_MAX; pattern++) {
		if (pattern[0] == '%' && pattern[1] == 'p') {
			end += snprintf(end, 12, "%d", pid);
			has_pid = true;
			pattern++;
		} else {
			pattern += pattern[0] == '%' && pattern[1] == '%';
			*end++ = *pattern;
		}
	}
	*end = '\0';
	return has_pid;
}

/* Daemons change their folder after they start. */
static char *make_absolute(const char *name)
{
	char *folder = name[0] == '/' ? NULL : getcwd(NULL, 0);
	char *pattern, *end;

	if (name[0] != '/' && !folder && errno == ENOMEM)
		return NULL;
	pattern = malloc((folder ? 2 * strlen(folder) : 0) + strlen(name) + 2);
	end = pattern;
	if (pattern && folder) {
		for (const char *from = folder; *from; *end++ = *from++)
			if (*from == '%')
				*end++ = '%';
		*end++ = '/';
	}
	if (pattern)
		stpcpy(end, name);
	free(folder);
	return pattern;
}

int bctr_output_init(struct output *output, const char *given,
		     enum bctr_format format)
{
	struct span span = bctr_trim(given ?: "", strlen(given ?: ""));
	char name[PATH_MAX], path[EXPANDED_SIZE];
	int fd;

	*output = (struct output){ .file = NO_FILE };
	if (span.length >= sizeof(name))
		return bctr_fail(ENAMETOOLONG,
				 "the output's path is longer than %d bytes",
				 PATH_MAX - 1);
	*(char *)mempcpy(name, span.start, span.length) = '\0';
	output->format = bctr_format_for(format, name);
	if (!output->format)
		return -EINVAL;
	output->standard_fd = standard_fd(name);
	fd = output->standard_fd >= 0 ? output->standard_fd : named_fd(name);
	output->is_hosts = fd >= 0;
	output->hosts = know_file(fd);
	if (output->standard_fd >= 0)
		return 0;
	output->per_process = bctr_expand(name, 0, path);
	output->pattern = make_absolute(name);
	return output->pattern ? 0 : bctr_fail_memory("the output's path");
}

const char *bctr_output_name(const struct output *output)
{
	return output->pattern				    ?:
		       output->standard_fd == STDOUT_FILENO ? "stdout" :
							      "stderr";
}

void bctr_output_free(struct output *output)
{
	close_known(&output->file);
	free(output->pattern);
	output->pattern = NULL;
}
