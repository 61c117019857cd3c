// SPDX-License-Identifier: MIT
/* All that the JIT maps: code, data and stacks. PROT_EXEC is only here. */
#include "lib/base/util.h"
#include "lib/jit/program.h"

#include <sys/mman.h>
#include <unistd.h>

/* Below a run's frames: room for helpers and signal handlers, then a guard. */
#define STACK_RESERVE (1024 * 1024)
#define STACK_GUARD (64 * 1024)

/* A thread keeps its last stack, so that a run makes no system call. */
static __thread struct mapping spare_stack;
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

int bctr_jit_seal_code(struct mapping *mapping)
{
	int err = protect(mapping->start, mapping->length,
			  PROT_READ | PROT_EXEC, "code executable");

	if (!err)
		bctr_flush_icache(mapping->start, mapping->length);
	return err;
}

int bctr_jit_take_stack(struct mapping *stack, size_t size)
{
	size_t length = STACK_GUARD + STACK_RESERVE + size;
	int err;

	*stack = spare_stack;
	spare_stack = (struct mapping){ 0 };
	if (stack->start && stack->length >= length)
		return 0;

	bctr_jit_unmap(stack);
	err = map(stack, length, MAP_STACK | MAP_NORESERVE);
	if (!err)
		err = protect(stack->start, STACK_GUARD, PROT_NONE,
			      "a stack's guard");
	if (err)
		bctr_jit_unmap(stack);
	return err;
}

static void drop_spare(void *spare)
{
	bctr_jit_unmap(spare);
}

static void make_spare_key(void)
{
	has_spare_key = !pthread_key_create(&spare_key, drop_spare);
}

void bctr_jit_return_stack(struct mapping *stack)
{
	pthread_once(&spare_once, make_spare_key);
	if (!spare_stack.start && has_spare_key &&
	    !pthread_setspecific(spare_key, &spare_stack))
		spare_stack = *stack;
	else
		bctr_jit_unmap(stack);
}
