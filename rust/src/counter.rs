// SPDX-License-Identifier: MIT
//! Plain counters.

use crate::error::{c_string, check};
use crate::{base, sys, Result, Scope};
use std::sync::atomic::{AtomicU32, Ordering::Acquire};

/// A 64-bit count, with a slot on each thread. One that is in a [`Scope`] keeps that alive.
#[derive(Clone, Debug)]
pub struct Counter {
    pub(crate) id: u32,
    pub(crate) _scope: Option<Scope>,
}

impl Counter {
    /// The same group and name always give the same counter.
    pub fn new(group: &str, name: &str) -> Result<Counter> {
        let (group, name, mut id) = (c_string(group)?, c_string(name)?, 0);

        // SAFETY: the pointers are good for the call, and none is kept.
        check(unsafe { sys::bctr_register(group.as_ptr(), name.as_ptr(), &mut id) })?;
        Ok(Counter { id, _scope: None })
    }

    /// Adds `n` on the running thread.
    #[inline]
    pub fn add(&self, n: u64) {
        // SAFETY: the id is the library's.
        unsafe { base::add(self.id, n) }
    }

    /// The total over all threads. It is exact once those that count have been joined.
    pub fn read(&self) -> u64 {
        // SAFETY: it takes any id.
        unsafe { sys::bctr_read(self.id) }
    }

    /// The index of its slot, from a [`Base`](crate::Base).
    #[inline]
    pub fn id(&self) -> u32 {
        self.id
    }
}

/// Says what a counter, family or distribution measures. Outputs scale the units `ns`, `us`,
/// `ms`, `seconds` and `bytes`.
pub fn describe(group: &str, name: &str, unit: &str, description: &str) -> Result<()> {
    let (group, name) = (c_string(group)?, c_string(name)?);
    let (unit, text) = (c_string(unit)?, c_string(description)?);

    // SAFETY: the pointers are good for the call, and none is kept.
    check(unsafe {
        sys::bctr_describe(group.as_ptr(), name.as_ptr(), unit.as_ptr(), text.as_ptr())
    })?;
    Ok(())
}

/// Adds to a counter that is registered on first use: `count!("gc", "copied_words", n)`.
///
/// It cannot return an error, so dumps say how often it failed.
#[macro_export]
macro_rules! count {
    ($group:literal, $name:literal, $n:expr $(,)?) => {
        ({
            static NAMED_COUNTER: $crate::NamedCounter =
                $crate::NamedCounter::new(concat!($group, "\0"), concat!($name, "\0"));
            &NAMED_COUNTER
        })
        .add($n)
    };
}

/// What [`count!`] keeps. It is not for programs to name.
#[derive(Debug)]
pub struct NamedCounter {
    id: AtomicU32,
    group: &'static str,
    name: &'static str,
}

const fn ends_in_nul(text: &str) -> bool {
    matches!(text.as_bytes(), [.., 0])
}

#[doc(hidden)]
impl NamedCounter {
    pub const fn new(group: &'static str, name: &'static str) -> Self {
        assert!(ends_in_nul(group) && ends_in_nul(name));
        let id = AtomicU32::new(sys::BCTR_UNRESOLVED_);

        Self { id, group, name }
    }

    #[cold]
    fn register_and_add(&self, n: u64) {
        let (group, name) = (self.group.as_ptr().cast(), self.name.as_ptr().cast());
        let cache = &self.id as *const AtomicU32 as *mut u32;

        // SAFETY: `new` has seen the NULs, and the library stores its id atomically.
        unsafe { base::add(sys::bctr_resolve_(group, name, 1, cache), n) }
    }

    #[inline]
    pub fn add(&self, n: u64) {
        // Sees the counter registered. Pairs with the store in bctr_resolve_().
        match self.id.load(Acquire) {
            sys::BCTR_UNRESOLVED_ => self.register_and_add(n),
            // SAFETY: the id is the library's.
            id => unsafe { base::add(id, n) },
        }
    }
}
