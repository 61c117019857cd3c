// SPDX-License-Identifier: MIT
/* Objects. The seeds are the examples, as clang compiles them. */
#include "tests/torture/fuzz/fuzz.h"

#include <benchctr/jit.h>

void fuzz_elf(struct input *input)
{
	check_loads(bctr_jit_load_elf, input->data, input->size, input);
}
