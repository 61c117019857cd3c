// SPDX-License-Identifier: MIT
#include <benchctr/benchctr.h>

int main(void)
{
	for (int i = 0; i < 1000; i++)
		BCTR_COUNT("gc", "copied_words", i);
	return 0;
}
