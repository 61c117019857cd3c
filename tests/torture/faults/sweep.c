// SPDX-License-Identifier: MIT
/*
 * Plays each scenario without a fault, and then with each fault that each of
 * its calls can have, every time in a new process.
 *
 *   sweep [--all] [SCENARIO [CALL]]
 *
 * Without --all, a site that a scenario calls again and again fails only at
 * its first call, and at a sample of the others. With it, the sites are
 * listed too.
 */
#include "tests/torture/faults/scenario.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIMEOUT_SECONDS 120
#define FIRST_CALLS (UNDER_SANITIZER ? 0 : 1)
#define SAMPLE_EVERY (UNDER_SANITIZER ? 29 : 11)

#define LIST_SCENARIO(name) { #name, scenario_##name },

static const struct scenario {
	const char *name;
	void (*run)(void);
} scenarios[] = { FOR_EACH_SCENARIO(LIST_SCENARIO) };

static const char *const fault_names[] = { "fails", "keeps failing",
					   "is interrupted", "is short",
					   "is torn" };

static struct outcome *outcome, expected;
static struct call calls[MAX_CALLS];
static size_t n_injected;
static bool all;
static char stores[] = "/dev/shm/sweep.XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type,
			struct FTW *walk)
{
	return remove(path);
}

static bool run_child(const struct scenario *scenario, size_t target,
		      enum fault fault)
{
	int status;
	pid_t child;

	memset(injection, 0, offsetof(struct injection, calls));
	injection->target = target;
	injection->fault = fault;
	outcome->length = 0;
	outcome->notes[0] = '\0';
	outcome->excused = false;
	outcome->descriptors = 0;
	fflush(stdout);
	CHECK(!mkdir(stores, 0700) || errno == EEXIST);
	CHECK(!mkdir("empty", 0700) && (child = fork()) >= 0);
	if (!child) {
		CHECK(freopen("stderr", "w", stderr) && !chdir("empty"));
		setbuf(stderr, NULL);
		alarm(TIMEOUT_SECONDS);
		play(scenario->run, outcome);
		exit(EXIT_SUCCESS);
	}
	CHECK(waitpid(child, &status, 0) == child);
	nftw("empty", remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	nftw(stores, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	if (WIFSIGNALED(status))
		printf("%s\n", strsignal(WTERMSIG(status)));
	if (status)
		fputs(file_text("stderr"), stdout);
	return !status;
}

static const char *what_differs(void)
{
	/* One that we cannot tell from the host's is better left open. */
	bool identifies = injection->error == ESTALE;
	size_t same = 0;

	if (outcome->descriptors > expected.descriptors && !identifies)
		return "a descriptor leaked";
	if (outcome->heap_blocks > expected.heap_blocks)
		return "memory leaked";
	if (outcome->mapped_bytes > expected.mapped_bytes && !outcome->excused)
		return "a mapping leaked";
	if (outcome->excused || !strcmp(outcome->notes, expected.notes))
		return NULL;
	while (outcome->notes[same] == expected.notes[same])
		same++;
	same -= same < 40 ? same : 40;
	printf("expected: %.100s\nbut got:  %.100s\n", expected.notes + same,
	       outcome->notes + same);
	return "the result is wrong";
}

static bool is_in_sample(size_t index)
{
	int earlier = 0;

	for (size_t i = 0; i < index; i++)
		earlier += calls[i].site == calls[index].site;
	return earlier < FIRST_CALLS || index % SAMPLE_EVERY == 0;
}

/* Returns the number of findings. */
static int fail_call(const struct scenario *scenario, size_t n)
{
	const struct call *call = &calls[n - 1];
	/* A dump thread's first call can come late, and shift the others. */
	const struct call *struck = &injection->calls[n - 1];
	size_t site = offset_of_site(call);
	int findings = 0;

	for (enum fault fault = 0; fault < FAULTS; fault++) {
		const char *finding;

		if (!(call->faults & 1u << fault))
			continue;
		finding = run_child(scenario, n, fault) ? what_differs() :
							  "see above";
		n_injected += injection->error != 0;
		findings += finding != NULL;
		if (finding)
			printf("FAIL %s %zu: when %s at %#zx %s: %s\n",
			       scenario->name, n, struck->name,
			       offset_of_site(struck), fault_names[fault],
			       finding);
	}
	if (all && site)
		printf("site %zx\n", site);
	return findings;
}

static int sweep(const struct scenario *scenario, size_t only)
{
	size_t n_calls, before = n_injected;
	int findings = 0;

	if (!run_child(scenario, 0, FAULT_ONCE)) {
		printf("FAIL %s: without any fault\n", scenario->name);
		return 1;
	}
	n_calls = injection->n_calls;
	CHECK(n_calls <= MAX_CALLS);
	memcpy(calls, injection->calls, n_calls * sizeof(calls[0]));
	expected = *outcome;
	for (size_t n = 1; n <= n_calls; n++)
		if (only ? n == only : all || is_in_sample(n - 1))
			findings += fail_call(scenario, n);
	printf("%s: %zu calls, %zu faults\n", scenario->name, n_calls,
	       n_injected - before);
	return findings;
}

static void *map_shared(size_t size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv)
{
	char folder[] = "scratch.XXXXXX", here[PATH_MAX];
	pthread_attr_t small;
	int findings = 0;
	sigset_t none;

	all = argc > 1 && !strcmp(argv[1], "--all");
	argc -= all;
	argv += all;
	injection = map_shared(sizeof(*injection));
	outcome = map_shared(sizeof(*outcome));
	CHECK(injection != MAP_FAILED && outcome != MAP_FAILED);
	CHECK(!clearenv() && mkdtemp(folder) && !chdir(folder));
	CHECK(mkdtemp(stores) && !setenv("BENCHCTR_STORES", stores, 1));
	CHECK(getcwd(here, sizeof(here)) && !setenv("TMPDIR", here, 1));
	/* As the library's second try, or glibc would cache one more stack. */
	CHECK(!pthread_attr_init(&small) &&
	      !pthread_attr_setstacksize(&small, 256 << 10) &&
	      !pthread_setattr_default_np(&small));
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++)
		if (argc < 2 || !strcmp(argv[1], scenarios[i].name))
			findings += sweep(
				&scenarios[i],
				argc > 2 ? strtoul(argv[2], NULL, 10) : 0);
	CHECK(!chdir(".."));
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	printf("%zu faults, %d findings\n", n_injected, findings);
	return findings || !n_injected ? EXIT_FAILURE : EXIT_SUCCESS;
}
