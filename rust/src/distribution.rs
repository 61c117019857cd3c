// SPDX-License-Identifier: MIT
//! Distributions and timers.

use crate::error::{c_string, check};
use crate::{base, sys, Result};
use std::ptr;

/// The count, the sum and the quantiles of values, such as pause times or sizes.
#[derive(Clone, Debug)]
pub struct Distribution(pub(crate) sys::bctr_distribution);

impl Distribution {
    /// A name that ends in a unit, as `pause_ns` does, has that unit. Otherwise see
    /// [`describe`](crate::describe).
    pub fn new(group: &str, name: &str) -> Result<Distribution> {
        let (group, name, mut handle) = (c_string(group)?, c_string(name)?, Default::default());

        // SAFETY: the pointers are good for the call, and none is kept.
        check(unsafe {
            sys::bctr_distribution_register(group.as_ptr(), name.as_ptr(), ptr::null(), &mut handle)
        })?;
        Ok(Distribution(handle))
    }

    /// Adds one value, on the running thread.
    #[inline]
    pub fn add(&self, value: u64) {
        const BITS: u32 = sys::BCTR_DISTRIBUTION_BITS_;
        let sys::bctr_family { first, n } = self.0.cells;
        let shift = 63 - (value | 1 << BITS).leading_zeros() - BITS;
        let bucket = (shift << BITS) + (value >> shift) as u32;

        // SAFETY: the buckets and the sum are the ids from `first` to `first + n`.
        unsafe { base::add_value(first + bucket.min(n), first + n, value) }
    }

    /// The least value that a fraction `q` of all values do not exceed, within 1.6%. It is an
    /// error if there are none.
    pub fn quantile(&self, q: f64) -> Result<u64> {
        let mut value = 0;

        // SAFETY: the pointers are good for the call.
        check(unsafe { sys::bctr_distribution_quantile(&self.0, q, &mut value) })?;
        Ok(value)
    }

    /// Starts a timer: `let _timer = pauses.time();`.
    #[inline]
    pub fn time(&self) -> Timer<'_> {
        Timer {
            distribution: self,
            start_ns: now_ns(),
        }
    }
}

#[inline]
fn now_ns() -> u64 {
    // SAFETY: it has no precondition.
    unsafe { sys::bctr_now_ns() }
}

/// When it is dropped, it adds its age in nanoseconds to its distribution.
#[derive(Debug)]
#[must_use = "a timer stops as soon as it is dropped"]
pub struct Timer<'a> {
    distribution: &'a Distribution,
    start_ns: u64,
}

impl Drop for Timer<'_> {
    #[inline]
    fn drop(&mut self) {
        self.distribution.add(now_ns() - self.start_ns);
    }
}
