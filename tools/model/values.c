// SPDX-License-Identifier: MIT
#include "tools/model/values.h"
#include "tools/model/model.h"

struct model *model_open(const char *path)
{
	return model_load(path);
}

const struct model_value *model_values(struct model *model,
				       const struct bctr_snapshot *snapshot)
{
	bool of_totals = bctr_snapshot_get_info(snapshot)->reason !=
			 BCTR_REASON_WINDOW;
	struct model_value *value = model->values;
	struct reading *readings = model->readings;
	enum status status = model_read(model, snapshot, of_totals, readings);

	model_evaluate(model, readings);
	model_clear_readings(model, readings);
	if (status)
		return NULL;
	for (size_t i = 0; i < model->n_columns + model->n_formulas; i++) {
		bool as_column = i < model->n_columns;
		const struct formula *formula =
			as_column ? model->columns[i] :
				    &model->formulas[i - model->n_columns];

		if (formula->is_invariant != as_column)
			*value++ = (struct model_value){ formula->name,
							 formula->value,
							 !as_column };
	}
	return model->values;
}

void model_close(struct model *model)
{
	if (!model)
		return;
	if (model->values[0].name)
		model_warn(model);
	model_free(model);
}
