/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_MODEL_FORMULA_H
#define TOOLS_MODEL_FORMULA_H

#include "tools/model/model.h"

#define SPACE " \t\f"

/* The length of the name that `text` starts with, or 0. */
size_t name_length(const char *text);

/* Whether a function or a source has this name. */
bool is_reserved(const char *name);

/* All of the model's formulas must have their names by now. */
enum status formula_compile(struct model *model, struct formula *formula);
double formula_evaluate(const struct formula *formula);
void formula_free(struct formula *formula);

#endif
