// SPDX-License-Identifier: MIT
#include "arch/lower.h"

const struct lowering bctr_x86_64_lowering = { 0 };
