// SPDX-License-Identifier: MIT
/* loader PLUGIN: runs the plugin's main(), and unloads it. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	void *plugin = dlopen(argv[argc - 1], RTLD_NOW);
	int (*run)(void) = plugin ? (int (*)(void))dlsym(plugin, "main") : NULL;

	if (!run) {
		puts(dlerror());
		return 1;
	}
	return run() || dlclose(plugin);
}
