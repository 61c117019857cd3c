// SPDX-License-Identifier: MIT
//! The add itself, as in `<benchctr/inline.h>`.

use crate::{sys, Counter, Family};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

// Stable Rust cannot name a thread-local variable of C's, but assembly can. The offset is a
// constant. The base is read again after any call, as a fiber may wake on another thread.

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn load_base() -> *mut u64 {
    let (offset, base): (isize, *mut u64);

    // SAFETY: they only read the library's variable, of this thread.
    unsafe {
        std::arch::asm!(
            "mov {}, qword ptr [rip + bctr_tls_base_@GOTTPOFF]",
            out(reg) offset,
            options(pure, nomem, nostack, preserves_flags),
        );
        std::arch::asm!(
            "mov {}, qword ptr fs:[{}]",
            lateout(reg) base,
            in(reg) offset,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    base
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn load_base() -> *mut u64 {
    let (offset, base): (isize, *mut u64);

    // SAFETY: they only read the library's variable, of this thread.
    unsafe {
        std::arch::asm!(
            "adrp {0}, :gottprel:bctr_tls_base_",
            "ldr {0}, [{0}, #:gottprel_lo12:bctr_tls_base_]",
            out(reg) offset,
            options(pure, nomem, nostack, preserves_flags),
        );
        std::arch::asm!(
            "mrs {0}, tpidr_el0",
            "ldr {0}, [{0}, {1}]",
            out(reg) base,
            in(reg) offset,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    base
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
use attach as load_base;

#[cold]
fn attach() -> *mut u64 {
    // SAFETY: it has no precondition.
    unsafe { sys::bctr_base_slow_() }
}

#[cold]
unsafe fn add_unattached(id: u32, n: u64) {
    // SAFETY: as for `add`.
    unsafe { sys::bctr_add_slow_(id, n) }
}

#[inline(always)]
fn is_fallback(base: *mut u64) -> bool {
    base as usize & sys::BCTR_FALLBACK_BIT_ != 0
}

#[inline(always)]
unsafe fn bump(base: *mut u64, id: u32, n: u64) {
    // SAFETY: each block has a slot for each id, which others access only atomically.
    let slot = unsafe { &*base.add(id as usize).cast::<AtomicU64>() };

    // Only this thread writes there. On x86-64 the two become one plain add.
    slot.store(slot.load(Relaxed).wrapping_add(n), Relaxed);
}

/// The id must have come from the library.
#[inline(always)]
pub(crate) unsafe fn add(id: u32, n: u64) {
    let base = load_base();

    // SAFETY: the caller answers for the id.
    unsafe {
        if is_fallback(base) {
            add_unattached(id, n);
        } else {
            bump(base, id, n);
        }
    }
}

/// Likewise, 1 to a bucket and the value to a sum.
#[inline(always)]
pub(crate) unsafe fn add_value(bucket: u32, sum: u32, value: u64) {
    let base = load_base();

    // SAFETY: the caller answers for the ids.
    unsafe {
        if is_fallback(base) {
            add_unattached(bucket, 1);
            add_unattached(sum, value);
        } else {
            bump(base, bucket, 1);
            bump(base, sum, value);
        }
    }
}

/// The running thread's block, for hot loops: fetch it once, and a count is one add.
///
/// Only its own thread can use it:
///
/// ```compile_fail,E0277
/// let base = benchctr::Base::current();
/// std::thread::spawn(move || drop(base));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Base(*mut u64);

impl Base {
    /// Attaches the thread, if it has not counted yet.
    #[inline]
    pub fn current() -> Base {
        let base = load_base();

        Base(if is_fallback(base) { attach() } else { base })
    }

    /// As [`Counter::add`].
    #[inline]
    pub fn add(self, counter: &Counter, n: u64) {
        // SAFETY: a counter's id is the library's.
        unsafe { bump(self.0, counter.id(), n) }
    }

    /// As [`Family::add`].
    #[inline]
    pub fn add_cell(self, family: &Family, index: usize, n: u64) {
        // SAFETY: any index gives one of the family's ids.
        unsafe { bump(self.0, family.id(index), n) }
    }

    /// For generated code that keeps the base in a register or a field. Counter `id` is the
    /// word at that index.
    #[inline]
    pub fn as_ptr(self) -> *mut u64 {
        self.0
    }
}
