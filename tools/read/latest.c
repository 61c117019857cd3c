// SPDX-License-Identifier: MIT
#include "tools/read/latest.h"

#include <sys/param.h>

struct process {
	struct metric_key key; /* its identifier, as the group */
	struct bctr_snapshot *dump; /* its latest, unless it has ended */
	uint64_t elapsed_ns, time_ms; /* of that, or of a later window */
	uint64_t round; /* of the latest reading */
	int32_t expected_pid; /* until it has had a dump or a reading */
	bool has_ended;
};

static struct metric_key key_of(const struct bctr_snapshot *dump)
{
	return (struct metric_key){
		.group = bctr_snapshot_get_info(dump)->process ?: "",
		.name = "",
		.label = "",
	};
}

static struct process *get(struct latest *latest,
			   const struct bctr_snapshot *dump)
{
	const struct metric_key key = key_of(dump);

	return by_name_get(&latest->processes, &key, sizeof(struct process));
}

static struct process *find(const struct latest *latest,
			    const struct bctr_snapshot *dump)
{
	const struct metric_key key = key_of(dump);

	return by_name_find(&latest->processes, &key);
}

enum status latest_expect(void *latest, struct bctr_snapshot *dump)
{
	bool is_new = !find(latest, dump);
	struct process *process = get(latest, dump);

	if (process && is_new)
		process->expected_pid = bctr_snapshot_get_info(dump)->pid;
	bctr_snapshot_free(dump);
	return process ? STATUS_OK : STATUS_FAILED;
}

bool latest_knows(const struct latest *latest, const struct bctr_snapshot *dump)
{
	return find(latest, dump);
}

bool latest_has_ended(const struct latest *latest,
		      const struct bctr_snapshot *dump)
{
	const struct process *process = find(latest, dump);

	return process && process->has_ended;
}

static int keep(struct process *process, const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);

	if (info->elapsed_ns < process->elapsed_ns)
		return 0;
	process->elapsed_ns = info->elapsed_ns;
	process->time_ms = info->time_ms;
	if (info->reason == BCTR_REASON_WINDOW)
		return 0;
	bctr_snapshot_free(process->dump);
	process->dump = NULL;
	return is_exit(dump) ? 0 : bctr_snapshot_copy(dump, &process->dump);
}

/* Sums go by the clock, so an ending must come after all else. */
static int put_last(const struct process *process, struct bctr_snapshot **dump)
{
	struct bctr_snapshot_info info = *bctr_snapshot_get_info(*dump);

	if (!process->elapsed_ns || info.elapsed_ns > process->elapsed_ns)
		return 0;
	info.reason = BCTR_REASON_EXIT;
	info.elapsed_ns = process->elapsed_ns + 1;
	info.time_ms = MAX(info.time_ms, process->time_ms);
	return replace_info(dump, &info);
}

enum status latest_keep(struct latest *latest, struct bctr_snapshot **dump)
{
	struct process *process = find(latest, *dump);
	int err = process && is_exit(*dump) ? put_last(process, dump) : 0;

	return outside_status(err ?: process ? keep(process, *dump) : 0);
}

static int follow_on(struct process *process, struct bctr_snapshot **dump)
{
	int err = is_exit(*dump) ? put_last(process, dump) : 0;

	process->has_ended = is_exit(*dump);
	/* Where the two do not match, the dump keeps the deltas that it has. */
	if (!err && process->dump &&
	    bctr_snapshot_get_info(*dump)->reason != BCTR_REASON_WINDOW)
		bctr_snapshot_subtract(*dump, process->dump);
	return err ?: keep(process, *dump);
}

enum status latest_pass(void *context, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct latest *latest = context;
	enum status status = STATUS_FAILED;
	struct process *process;
	bool is_news = false;

	if (!info->process)
		return hand_over(latest->to, dump);
	process = get(latest, dump);
	if (process) {
		process->round = latest->round;
		process->expected_pid = 0;
		is_news = !process->has_ended &&
			  (is_exit(dump) ||
			   info->elapsed_ns >= process->elapsed_ns);
		status =
			outside_status(is_news ? follow_on(process, &dump) : 0);
	}
	if (is_news && !status)
		return hand_over(latest->to, dump);
	bctr_snapshot_free(dump);
	return status;
}

static enum status end_unseen(struct latest *latest,
			      const struct process *process)
{
	struct bctr_snapshot *dump;
	char text[128];
	int err;

	snprintf(
		text, sizeof(text),
		"pid %d left nothing in a store, so counts after the last reading are lacking",
		bctr_snapshot_get_info(process->dump)->pid);
	err = bctr_snapshot_copy(process->dump, &dump);
	err = err ?: bctr_snapshot_add_note(dump, BCTR_NOTE_MISSING, text);
	err = err ?: put_last(process, &dump);
	if (!err)
		return latest_pass(latest, dump);
	bctr_snapshot_free(dump);
	return outside_status(err);
}

enum status latest_end_round(struct latest *latest)
{
	for (size_t i = 0; i < latest->processes.n; i++) {
		const struct process *process = latest->processes.entries[i];

		if (process->dump && process->round != latest->round &&
		    end_unseen(latest, process))
			return STATUS_FAILED;
	}
	latest->round++;
	return STATUS_OK;
}

static enum status end_expected(struct latest *latest,
				const struct process *process)
{
	BCTR_SIZED(bctr_snapshot_info, info, .seq = 1,
		   .pid = process->expected_pid, .process = process->key.group,
		   .reason = BCTR_REASON_EXIT);
	struct bctr_snapshot *dump = NULL;
	char text[160];
	int err;

	snprintf(
		text, sizeof(text),
		"the store of pid %d was removed, or is not in our folder of stores, so its counts and its children's are lacking",
		info.pid);
	err = bctr_snapshot_new(&info, &dump) ?:
		      bctr_snapshot_add_note(dump, BCTR_NOTE_MISSING, text);
	if (!err)
		return latest_pass(latest, dump);
	bctr_snapshot_free(dump);
	return outside_status(err);
}

enum status latest_end_expected(struct latest *latest)
{
	for (size_t i = 0; i < latest->processes.n; i++) {
		const struct process *process = latest->processes.entries[i];

		if (process->expected_pid && end_expected(latest, process))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

void latest_clear(struct latest *latest)
{
	for (size_t i = 0; i < latest->processes.n; i++)
		bctr_snapshot_free(
			((struct process *)latest->processes.entries[i])->dump);
	by_name_clear(&latest->processes);
}
