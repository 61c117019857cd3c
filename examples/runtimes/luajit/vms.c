// SPDX-License-Identifier: MIT
/* Runs one script in several VMs at once, each on a thread of its own. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VMS 16

/* So that linters need no LuaJIT. The build checks these against its headers.
 */
struct lua_State;
struct lua_State *luaL_newstate(void);
struct lua_State *lua_newstate(void *(*)(void *, void *, size_t, size_t),
			       void *);
void luaL_openlibs(struct lua_State *);
int luaL_loadfile(struct lua_State *, const char *);
void lua_pushstring(struct lua_State *, const char *);
int lua_pcall(struct lua_State *, int, int, int);
const char *lua_tolstring(struct lua_State *, int, size_t *);
void lua_close(struct lua_State *);

static const char *script, *argument;

static void fail(const char *why)
{
	fprintf(stderr, "vms: %s\n", why);
	exit(1);
}

static void *run(void *vm)
{
	if (!vm)
		fail("there is no memory for a VM");
	luaL_openlibs(vm);
	if (luaL_loadfile(vm, script))
		fail(lua_tolstring(vm, -1, NULL));
	lua_pushstring(vm, argument);
	if (lua_pcall(vm, 1, 0, 0))
		fail(lua_tolstring(vm, -1, NULL));
	lua_close(vm);
	return NULL;
}

static void *with_malloc(void *unused, void *old, size_t old_size, size_t size)
{
	if (size)
		return realloc(old, size);
	free(old);
	return NULL;
}

int main(int argc, char **argv)
{
	long n = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
	pthread_t threads[MAX_VMS];

	if (argc != 4 ||
	    (strcmp(argv[1], "far") != 0 && (n < 1 || n > MAX_VMS)))
		fail("usage: vms 1..16|far SCRIPT ARGUMENT");
	script = argv[2];
	argument = argv[3];
	/* malloc's heap is over 2 GiB from the counters, so counts take more
	 * code. */
	if (!n)
		run(lua_newstate(with_malloc, NULL));
	for (long i = 0; i < n; i++)
		if (pthread_create(&threads[i], NULL, run, luaL_newstate()))
			fail("cannot start a thread");
	for (long i = 0; i < n; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
