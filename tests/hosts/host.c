// SPDX-License-Identifier: MIT
#include "tests/hosts/host.h"

#include <string.h>

struct scene *scenes;

int main(int argc, char **argv)
{
	for (struct scene *scene = scenes; scene && argc > 1;
	     scene = scene->next)
		if (!strcmp(scene->name, argv[1]))
			return scene->play(argv[2]);
	return 99;
}
