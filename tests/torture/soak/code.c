// SPDX-License-Identifier: MIT
/* Stubs, and programs that are loaded, run, cancelled and freed. */
#include "tests/torture/soak/soak.h"

#include <benchctr/profile.h>
#include <sys/mman.h>

#define VARIANTS 12
#define HELPER 100
#define LOOP_BLOCK 1

/* 8 to 11, which a callee may change on every target. */
#define FREE_REGS 0xf00

#if defined(__x86_64__)
static const uint8_t return_code[] = { 0xc3 };
#elif defined(__aarch64__)
static const uint32_t return_code[] = { 0xd65f03c0 };
#else
static const uint32_t return_code[] = { 0x81c3e008, 0x01000000 };
#endif

struct insn {
	uint8_t opcode;
	uint8_t dst : 4, src : 4;
	int16_t offset;
	int32_t imm;
};

struct loaded {
	struct bctr_program *program;
	int variant;
};

static pthread_mutex_t newest_lock = PTHREAD_MUTEX_INITIALIZER;
static struct loaded newest;
static _Atomic uint64_t runs;

stub_fn make_stub(bctr_id id, int64_t n, bool may_attach)
{
	BCTR_SIZED(bctr_site, keep_sp, .free_regs = FREE_REGS,
		   .flags = BCTR_SITE_KEEP_SP);
	const struct bctr_incr incr = { .id = id, .value = n };
	size_t size = getpagesize();
	char *code = mmap(NULL, size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int length;

	check(code != MAP_FAILED);
	length = bctr_emit_add(code, size, may_attach ? NULL : &keep_sp, &incr,
			       1, NULL);
	check(length > 0);
	memcpy(code + length, return_code, sizeof(return_code));
	must(mprotect(code, size, PROT_READ | PROT_EXEC));
	bctr_flush_icache(code, size);
	return (stub_fn)code;
}

static uint64_t helper(uint64_t left, uint64_t r2, uint64_t r3, uint64_t r4,
		       uint64_t r5)
{
	count(counter("in_helper"), 1);
	/* A run without end must not take all of the CPU. */
	if (left > UINT32_MAX)
		usleep(50);
	return 0;
}

static struct loaded load(int variant)
{
	const struct insn insns[] = {
		{ 0xbf, 6, 1, 0, 0 }, /* r6 = memory */
		{ 0x79, 7, 6, 8, 0 }, /* r7 = memory[1] */
		{ 0xb7, 1, 0, 0, 1 }, /* loop: r1 = 1 */
		{ 0xdb, 6, 1, 0, 0 }, /* lock memory[0] += r1 */
		{ 0xbf, 1, 7, 0, 0 }, /* r1 = r7 */
		{ 0x85, 0, 0, 0, HELPER }, /* helper(r1) */
		{ 0x17, 7, 0, 0, 1 }, /* r7 -= 1 */
		{ 0x55, 7, 0, -6, 0 }, /* if r7 != 0 goto loop */
		{ 0xb7, 0, 0, 0, variant }, /* r0 = variant */
		{ 0x95, 0, 0, 0, 0 }, /* exit */
	};
	const struct bctr_helper helpers = {
		.fn = helper,
		.number = HELPER,
		.flags = variant % 2 ? BCTR_HELPER_SAFEPOINT : 0,
	};
	const struct bctr_jit_options options = {
		.size = sizeof(options),
		.name = "soak",
		.helpers = &helpers,
		.n_helpers = 1,
		.profile = BCTR_PROFILE_BLOCKS + variant % 3,
	};
	struct loaded loaded = { .variant = variant };

	must(bctr_jit_load(insns, sizeof(insns), &options, &loaded.program));
	return loaded;
}

static void replace_newest(struct loaded loaded)
{
	struct bctr_program *old;

	pthread_mutex_lock(&newest_lock);
	old = newest.program;
	newest = loaded;
	pthread_mutex_unlock(&newest_lock);
	bctr_jit_free(old);
}

void load_code(void)
{
	struct loaded loaded = load(below(VARIANTS));
	struct bctr_profile *profile;

	must(bctr_profile_read(loaded.program, NULL, &profile));
	replace_newest(loaded);
	bctr_profile_free(profile);
}

void unload_code(void)
{
	replace_newest((struct loaded){ 0 });
}

static int run(struct loaded loaded, uint64_t n)
{
	uint64_t memory[] = { 0, n }, result;
	int err = bctr_jit_run(loaded.program, memory, sizeof(memory), &result);

	check(err || (memory[0] == n && result == (uint64_t)loaded.variant));
	bump(&runs, 1);
	return err;
}

void run_code(void)
{
	struct loaded loaded;

	pthread_mutex_lock(&newest_lock);
	loaded = newest;
	bctr_jit_ref(loaded.program);
	pthread_mutex_unlock(&newest_lock);
	must(run(loaded, 1 + below(20)));
	bctr_jit_free(loaded.program);
}

void run_own_code(void)
{
	struct loaded loaded = load(below(VARIANTS));
	const struct bctr_profile_info *info;
	struct bctr_profile *profile;

	must(run(loaded, 3));
	must(bctr_profile_read(loaded.program, NULL, &profile));
	bctr_jit_free(loaded.program);
	info = bctr_profile_get_info(profile);
	check(!info->flags && info->runs == 1);
	check(bctr_profile_get_block(bctr_profile_get_function(profile, 0),
				     LOOP_BLOCK)
		      ->count == 3);
	bctr_profile_free(profile);
}

struct endless {
	struct loaded loaded;
	_Atomic pid_t tid;
};

static void run_endlessly(void *arg)
{
	struct endless *endless = arg;

	poke(&endless->tid, gettid());
	check(run(endless->loaded, UINT64_MAX) == -ECANCELED);
}

static void do_nothing(struct bctr_context *context, void *arg)
{
}

/* The program is freed in mid-run, so the run's own reference is the last. */
void cancel_code(void)
{
	struct endless endless = { .loaded = load(below(VARIANTS)) };
	pthread_t thread = spawn(run_endlessly, &endless);

	while (!peek(&endless.tid) ||
	       bctr_thread_call(peek(&endless.tid), do_nothing, NULL,
				BCTR_FOREVER))
		usleep(100);
	bctr_jit_free(endless.loaded.program);
	must(bctr_thread_cancel(peek(&endless.tid)));
	must(pthread_join(thread, NULL));
}

void check_profiles(void)
{
	struct bctr_snapshot *snapshot;

	must(bctr_snapshot_take(NULL, &snapshot));
	check(bctr_snapshot_find(snapshot, "profile", "runs")->total ==
	      peek(&runs));
	bctr_snapshot_free(snapshot);
}
