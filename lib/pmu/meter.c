// SPDX-License-Identifier: MIT
#include "lib/pmu/meter.h"

int bctr_meter_open(const struct meter *meter, pid_t tid, enum open_mode mode)
{
	int opened = bctr_group_open(meter->events, meter->length, tid, mode,
				     meter->descriptors);

	meter->scalers->n_open = opened < 0 ? 0 : opened;
	for (size_t i = 0; i < meter->length; i++)
		bctr_scaler_restart(&meter->scalers[i]);
	/* The tid of one that has ended may be a stranger's. */
	if (opened == -ESRCH || (tid && bctr_thread_is_gone(tid))) {
		bctr_meter_close(meter);
		return 0;
	}
	return opened < 0 ? opened : 0;
}

int bctr_meter_read(const struct meter *meter)
{
	struct group_reading reading;
	int err;

	if (!meter->scalers->n_open)
		return 0;
	err = bctr_group_read(meter->descriptors, meter->scalers->n_open,
			      &reading);
	if (err) {
		bctr_meter_close(meter);
		return err;
	}
	for (size_t i = 0, member = 0; i < meter->length; i++)
		if (!meter->events[i].error)
			bctr_scaler_update(
				&meter->scalers[i],
				in_own_unit(&meter->events[i],
					    reading.counts[member++]),
				&reading);
	return 0;
}

void bctr_meter_close(const struct meter *meter)
{
	int n_open = meter->scalers->n_open;

	meter->scalers->n_open = 0;
	bctr_group_close(meter->descriptors, n_open);
}
