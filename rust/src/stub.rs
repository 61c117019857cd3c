// SPDX-License-Identifier: MIT
//! Stubs: machine code that counts.

use crate::error::check;
use crate::{sys, Counter, Distribution, Family, Result};
use std::mem;
use std::os::raw::c_void;
use std::ptr::null_mut;

/// What a stub adds.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    /// This number.
    Constant(i64),
    /// All 64 bits of this register, as it was before the stub.
    Register(u8),
}

impl Amount {
    fn to(self, id: u32) -> sys::bctr_incr {
        let (from_reg, reg, value) = match self {
            Amount::Constant(value) => (0, 0, value),
            Amount::Register(reg) => (1, reg, 0),
        };

        sys::bctr_incr {
            id,
            from_reg,
            reg,
            value,
            ..Default::default()
        }
    }
}

/// What a generator knows at one point in its code. Its `emit_` methods give a stub for there.
///
/// A stub is position independent, and falls through at its end. By default it preserves every
/// register, the flags and the red zone; each fact makes it shorter. Registers go by their
/// hardware numbers. Whoever runs the code answers for the facts.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Site(sys::bctr_site);

impl Default for Site {
    fn default() -> Site {
        Site(sys::bctr_site {
            size: mem::size_of::<sys::bctr_site>(),
            ..Default::default()
        })
    }
}

impl Site {
    fn with(mut self, flag: u32) -> Site {
        self.0.flags |= flag;
        self
    }

    /// Bit n: register n may be overwritten.
    pub fn free_regs(mut self, mask: u32) -> Site {
        self.0.free_regs = mask;
        self
    }

    /// The condition flags may be overwritten.
    pub fn flags_dead(self) -> Site {
        self.with(sys::BCTR_SITE_FLAGS_DEAD)
    }

    /// Nothing lives below the stack pointer.
    pub fn red_zone_dead(self) -> Site {
        self.with(sys::BCTR_SITE_RED_ZONE_DEAD)
    }

    /// The stack pointer must not move.
    pub fn keep_sp(self) -> Site {
        self.with(sys::BCTR_SITE_KEEP_SP)
    }

    /// The same code has been emitted before, so static counts stay as they are.
    pub fn no_static(self) -> Site {
        self.with(sys::BCTR_SITE_NO_STATIC)
    }

    /// The thread has a block, so the stub needs no test for that.
    pub fn attached(self) -> Site {
        self.with(sys::BCTR_SITE_ATTACHED)
    }

    /// The stub may save registers in `n` words at `reg + offset`.
    pub fn save_slots(mut self, n: u32, reg: u8, offset: i32) -> Site {
        (self.0.save_slots, self.0.save_reg, self.0.save_offset) = (n, reg.into(), offset);
        self
    }

    /// This register holds the thread's [`Base`](crate::Base).
    pub fn base_in_reg(mut self, reg: u8) -> Site {
        (self.0.base, self.0.base_reg, self.0.base_offset) = (sys::BCTR_BASE_REG, reg.into(), 0);
        self
    }

    /// The word at `reg + offset` holds it.
    pub fn base_in_field(mut self, reg: u8, offset: i32) -> Site {
        self.0.base = sys::BCTR_BASE_FIELD;
        (self.0.base_reg, self.0.base_offset) = (reg.into(), offset);
        self
    }

    /// Makes the adds, in order.
    pub fn emit_add(&self, adds: &[(&Counter, Amount)]) -> Result<Vec<u8>> {
        let incrs: Vec<_> = adds.iter().map(|(counter, n)| n.to(counter.id)).collect();

        // SAFETY: see `emit`.
        emit(|buf, cap| unsafe {
            sys::bctr_emit_add(buf, cap, &self.0, incrs.as_ptr(), incrs.len(), null_mut())
        })
    }

    /// Adds to the cell whose index is in all 64 bits of `reg`.
    pub fn emit_family_add(&self, family: &Family, reg: u8, n: Amount) -> Result<Vec<u8>> {
        let (cells, n) = (&family.cells, &n.to(0));

        // SAFETY: see `emit`.
        emit(|buf, cap| unsafe {
            sys::bctr_emit_family_add(buf, cap, &self.0, cells, reg.into(), n, null_mut())
        })
    }

    /// Adds the value in `reg`.
    pub fn emit_distribution_add(&self, to: &Distribution, reg: u8) -> Result<Vec<u8>> {
        // SAFETY: see `emit`.
        emit(|buf, cap| unsafe {
            sys::bctr_emit_distribution_add(buf, cap, &self.0, &to.0, reg.into(), null_mut())
        })
    }

    /// Loads the base into `reg`, for later sites, and attaches the thread.
    pub fn emit_load_base(&self, reg: u8) -> Result<Vec<u8>> {
        // SAFETY: see `emit`.
        emit(|buf, cap| unsafe {
            sys::bctr_emit_load_base(buf, cap, &self.0, reg.into(), null_mut())
        })
    }
}

/// Measures, and then writes. An emitter checks its request, and stays within the room it is given.
fn emit(write: impl Fn(*mut c_void, usize) -> i32) -> Result<Vec<u8>> {
    let mut code = vec![0; check(write(null_mut(), 0))?];

    check(write(code.as_mut_ptr().cast(), code.len()))?;
    Ok(code)
}

/// Call this on code that has been written, where it will run, and before it does.
pub fn flush_icache(code: &[u8]) {
    // SAFETY: the range is mapped, and no byte of it changes.
    unsafe { sys::bctr_flush_icache(code.as_ptr() as *mut c_void, code.len()) }
}
