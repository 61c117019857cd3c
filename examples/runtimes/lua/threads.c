// SPDX-License-Identifier: MIT
/* Runs a script in two Lua states at once, each on a thread of its own. */
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdio.h>

/* Returns NULL if all went well. */
static void *run_script(void *argument)
{
	char **argv = argument;
	lua_State *L = luaL_newstate();
	int failed;

	if (!L)
		return argv;
	luaL_openlibs(L);
	failed = luaL_loadfile(L, argv[1]);
	if (!failed) {
		lua_pushstring(L, argv[2]);
		failed = lua_pcall(L, 1, 0, 0);
	}
	if (failed)
		fprintf(stderr, "%s\n", lua_tostring(L, -1));
	lua_close(L);
	return failed ? argv : NULL;
}

int main(int argc, char **argv)
{
	void *first, *second;
	pthread_t other;

	if (argc < 2) {
		fprintf(stderr, "Usage: %s SCRIPT [ARGUMENT]\n", argv[0]);
		return 2;
	}
	if (pthread_create(&other, NULL, run_script, argv))
		return 1;
	first = run_script(argv);
	return pthread_join(other, &second) || first || second;
}
