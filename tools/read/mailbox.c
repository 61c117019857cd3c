// SPDX-License-Identifier: MIT
#include "tools/read/mailbox.h"
#include "tools/read/json.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_folder(struct mailbox *mailbox, const char *parent)
{
	/* Absolute, as the command may change its folder before it counts. */
	char *absolute = realpath(parent, NULL), *text;

	if (absolute && asprintf(&text, "%s/benchctr-XXXXXX", absolute) >= 0) {
		mailbox->folder = mkdtemp(text);
		if (!mailbox->folder)
			free(text);
	}
	free(absolute);
	return mailbox->folder;
}

const char *temporary_folder(void)
{
	const char *given = getenv("TMPDIR");

	return given && given[0] ? given : "/tmp";
}

enum status mailbox_open(struct mailbox *mailbox)
{
	const char *parent = temporary_folder();
	uint64_t secret[2];
	char *path;

	/* Knowing the name proves that another user's store is of this run. */
	if (getentropy(secret, sizeof(secret)))
		return fail("cannot draw a name for the dumps: %s",
			    strerror(errno));
	if (make_folder(mailbox, parent) &&
	    asprintf(&path, "%s/%016" PRIx64 "%016" PRIx64 BCTR_WATCHED_SUFFIX,
		     mailbox->folder, secret[0], secret[1]) >= 0) {
		mailbox->path = path;
		mailbox->dumps = fopen(path, "w+e");
	}
	if (!mailbox->dumps)
		return fail("cannot keep dumps in %s: %s; set TMPDIR", parent,
			    strerror(errno));
	return STATUS_OK;
}

/* A line without its end is still being written, or may yet be taken back. */
static bool read_whole_line(struct mailbox *mailbox)
{
	ssize_t length =
		getline(&mailbox->line, &mailbox->room, mailbox->dumps);

	if (length > 0 && mailbox->line[length - 1] == '\n') {
		mailbox->offset += length;
		return true;
	}
	fflush(mailbox->dumps);
	fseeko(mailbox->dumps, mailbox->offset, SEEK_SET);
	return false;
}

/* Line by line, so that a killed writer spoils only its own. */
static enum status pass_line(struct mailbox *mailbox)
{
	struct bctr_snapshot *dump = NULL;
	struct lines lines;

	/* A name cannot hold this, as its quotes would be escaped. */
	if (mailbox->skip_windows &&
	    strstr(mailbox->line, "\"reason\":\"window\""))
		return STATUS_OK;
	if (!lines_open_text(&lines, "a dump", mailbox->line))
		read_json(&lines, NULL, &dump);
	lines_close(&lines);
	mailbox->n_lost += !dump;
	if (dump && bctr_snapshot_find_note(dump, BCTR_NOTE_STORE))
		return latest_expect(&mailbox->latest, dump);
	return dump ? latest_pass(&mailbox->latest, dump) : STATUS_OK;
}

/* Only what is there now, as the command may write faster than we read. */
static enum status read_file(struct mailbox *mailbox, bool is_last)
{
	struct stat file;

	if (fstat(fileno(mailbox->dumps), &file) ||
	    mailbox->offset >= file.st_size)
		return STATUS_OK;
	while (mailbox->offset < file.st_size && read_whole_line(mailbox))
		if (pass_line(mailbox))
			return STATUS_FAILED;
	/* Give back the space. Writers look at the last byte, so that stays. */
	if (mailbox->offset > 1)
		fallocate(fileno(mailbox->dumps),
			  FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
			  mailbox->offset - 1);
	if (is_last && mailbox->offset < file.st_size) {
		mailbox->n_lost++;
		report("warning: the last dump is cut off, and is left out");
	}
	return STATUS_OK;
}

enum status mailbox_collect(struct mailbox *mailbox, enum collection which,
			    struct taker to)
{
	uint32_t flags = which | (mailbox->threads ? BCTR_OUTSIDE_THREADS : 0);
	int result;

	mailbox->latest.to = to;
	/* Stores first, as a process leaves its own only for the file. */
	result =
		outside_stores(mailbox->path, flags,
			       (struct taker){ latest_pass, &mailbox->latest });
	if (result > 0)
		return STATUS_FAILED;
	/* Until the last, a store that could not be read is tried again. */
	if (result && which == COLLECT_LAST) {
		mailbox->n_lost++;
		report("warning: counts are missing, as a store is left out: %s",
		       bctr_last_error());
	}
	if (which != COLLECT_LAST)
		return read_file(mailbox, false);
	return read_file(mailbox, true) ?:
					  latest_end_expected(&mailbox->latest);
}

static enum status discard(void *unused, struct bctr_snapshot *dump)
{
	bctr_snapshot_free(dump);
	return STATUS_OK;
}

void mailbox_close(struct mailbox *mailbox)
{
	if (mailbox->dumps) {
		outside_stores(mailbox->path, COLLECT_LAST | BCTR_OUTSIDE_LIST,
			       (struct taker){ discard, NULL });
		fclose(mailbox->dumps);
	}
	/* A process that lives on can make the file anew in between. */
	while (mailbox->folder && rmdir(mailbox->folder) && mailbox->path &&
	       !unlink(mailbox->path))
		continue;
	latest_clear(&mailbox->latest);
	free(mailbox->folder);
	free(mailbox->path);
	free(mailbox->line);
	*mailbox = (struct mailbox){ 0 };
}
