// SPDX-License-Identifier: MIT
/* All that the JIT maps: code, data and stacks. PROT_EXEC is only here. */
#include "lib/base/util.h"
#include "lib/jit/program.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From Linux 6.6 on, and the same on each processor. */
#ifndef SYS_map_shadow_stack
#define SYS_map_shadow_stack 453
#endif
#ifndef SHADOW_STACK_SET_TOKEN
#define SHADOW_STACK_SET_TOKEN 1UL
#endif

/* Below a run's frames: room for helpers and signal handlers, then a guard. */
#define STACK_RESERVE (1024 * 1024)
#define STACK_GUARD (64 * 1024)

/* A thread keeps its last stack, so that a run makes no system call. */
static __thread struct stack spare_stack;
static pthread_key_t spare_key;
static pthread_once_t spare_once = PTHREAD_ONCE_INIT;
static bool has_spare_key;

static int map(struct mapping *mapping, size_t length, int flags)
{
	void *start;

	length = round_up(length, getpagesize());
	start = mmap(NULL, length, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
	if (start == MAP_FAILED)
		return bctr_fail(ENOMEM, "cannot map %zu bytes: %m", length);
	*mapping = (struct mapping){ start, length };
	return 0;
}

int bctr_jit_map(struct mapping *mapping, size_t length)
{
	return map(mapping, length, 0);
}

void bctr_jit_unmap(struct mapping *mapping)
{
	if (mapping->start)
		munmap(mapping->start, mapping->length);
	*mapping = (struct mapping){ 0 };
}

static int protect(void *start, size_t length, int access, const char *what)
{
	int error;

	if (!length || !mprotect(start, length, access))
		return 0;
	error = errno;
	return bctr_fail(error, "cannot make %s: %m", what);
}

int bctr_jit_seal_data(struct mapping *mapping, size_t length)
{
	return protect(mapping->start, length, PROT_READ, "data read-only");
}

int bctr_jit_seal_code(struct mapping *mapping, int more_protection)
{
	int err = protect(mapping->start, mapping->length,
			  PROT_READ | PROT_EXEC | more_protection,
			  "code executable");

	if (!err)
		bctr_flush_icache(mapping->start, mapping->length);
	return err;
}

/*
 * The thread's own is sized for the thread's stack, and a deep run would
 * overflow it. A frame that calls takes at least FRAME_ALIGN bytes.
 */
static int map_shadow_stack(struct mapping *shadow, size_t size)
{
	size_t length =
		round_up(STACK_RESERVE + size / FRAME_ALIGN * sizeof(uintptr_t),
			 getpagesize());
	long start = syscall(SYS_map_shadow_stack, 0L, length,
			     SHADOW_STACK_SET_TOKEN);

	if (start == -1)
		return bctr_fail(ENOMEM,
				 "cannot map a shadow stack of %zu bytes: %m",
				 length);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	*shadow = (struct mapping){ (uint8_t *)start, length };
	return 0;
}

static void unmap_stack(void *arg)
{
	struct stack *stack = arg;

	bctr_jit_unmap(&stack->frames);
	bctr_jit_unmap(&stack->shadow);
}

int bctr_jit_take_stack(struct stack *stack, size_t size)
{
	bool (*has_shadow_stack)(void) = bctr_host_lowering()->has_shadow_stack;
	bool needs_shadow = has_shadow_stack && has_shadow_stack();
	size_t length = STACK_GUARD + STACK_RESERVE + size;
	int err;

	*stack = spare_stack;
	spare_stack = (struct stack){ 0 };
	if (stack->frames.length >= length &&
	    needs_shadow == (stack->shadow.start != NULL))
		return 0;

	unmap_stack(stack);
	err = map(&stack->frames, length, MAP_STACK | MAP_NORESERVE);
	if (!err)
		err = protect(stack->frames.start, STACK_GUARD, PROT_NONE,
			      "a stack's guard");
	if (!err && needs_shadow)
		err = map_shadow_stack(&stack->shadow, size);
	if (err)
		unmap_stack(stack);
	return err;
}

static void make_spare_key(void)
{
	has_spare_key = !pthread_key_create(&spare_key, unmap_stack);
}

void bctr_jit_return_stack(struct stack *stack)
{
	pthread_once(&spare_once, make_spare_key);
	if (!spare_stack.frames.start && has_spare_key &&
	    !pthread_setspecific(spare_key, &spare_stack))
		spare_stack = *stack;
	else
		unmap_stack(stack);
}
