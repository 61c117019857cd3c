// SPDX-License-Identifier: MIT
/*
 * A program, or a plugin, for pair.sh. It counts 111: 1 from a stub as a
 * thread's first count, if there are stubs, and the rest from C.
 */
#include <benchctr/benchctr.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define CODE_SIZE 4096

#if defined(__x86_64__)
static const uint8_t return_code[] = { 0xc3 };
#elif defined(__aarch64__)
static const uint32_t return_code[] = { 0xd65f03c0 };
#else
static const uint32_t return_code[] = { 0x81c3e008, 0x01000000 };
#endif

static void *count(void *stub)
{
	if (stub)
		((void (*)(void))stub)();
	BCTR_COUNT("host", "calls", 10);
	return NULL;
}

int main(void)
{
	char *code = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct bctr_incr incr = { .value = 1 };
	pthread_t thread;
	int length;

	BCTR_COUNT("host", "calls", 100);
	bctr_register("host", "calls", &incr.id);
	length = bctr_emit_add(code, CODE_SIZE, NULL, &incr, 1, NULL);
	if (length < 0) {
		puts(bctr_last_error());
		code = NULL;
	} else {
		memcpy(code + length, return_code, sizeof(return_code));
		bctr_flush_icache(code, CODE_SIZE);
	}
	return pthread_create(&thread, NULL, count, code) ||
	       pthread_join(thread, NULL);
}
