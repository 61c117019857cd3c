// SPDX-License-Identifier: MIT
//! Runs stubs, as functions of one argument.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use benchctr::Amount::{Constant, Register};
use benchctr::{Base, Counter, Distribution, Family, Result, Site};
use std::{mem, ptr, slice, thread};

#[cfg(target_arch = "x86_64")]
mod cpu {
    pub const ARGUMENT: u8 = 7;
    pub const SPARE: u8 = 1;
    pub const RETURN: &[u8] = &[0xc3];
}
#[cfg(target_arch = "aarch64")]
mod cpu {
    pub const ARGUMENT: u8 = 0;
    pub const SPARE: u8 = 1;
    pub const RETURN: &[u8] = &[0xc0, 0x03, 0x5f, 0xd6];
}
use cpu::{ARGUMENT, RETURN, SPARE};

extern "C" {
    fn mmap(at: *mut u8, length: usize, access: i32, flags: i32, fd: i32, offset: i64) -> *mut u8;
}

fn function(stubs: &[Vec<u8>]) -> extern "C" fn(u64) {
    const READ_WRITE_RUN: i32 = 7;
    const PRIVATE_ANONYMOUS: i32 = 0x22;
    let code = [&stubs.concat(), RETURN].concat();

    // SAFETY: the memory is new and never unmapped, and the code keeps the calling convention.
    unsafe {
        let at = mmap(
            ptr::null_mut(),
            code.len(),
            READ_WRITE_RUN,
            PRIVATE_ANONYMOUS,
            -1,
            0,
        );
        assert_ne!(at as isize, -1);
        let memory = slice::from_raw_parts_mut(at, code.len());
        memory.copy_from_slice(&code);
        benchctr::flush_icache(memory);
        mem::transmute::<*mut u8, extern "C" fn(u64)>(at)
    }
}

#[test]
fn stubs_count_on_a_new_thread() -> Result<()> {
    let counter = Counter::new("stubs", "counter")?;
    let family = Family::new("stubs", "family", 9)?;
    let values = Distribution::new("stubs", "values")?;
    let site = Site::default().flags_dead().red_zone_dead();
    let with_base = site.base_in_reg(SPARE);
    let run = function(&[
        site.emit_add(&[(&counter, Constant(100)), (&counter, Register(ARGUMENT))])?,
        site.emit_load_base(SPARE)?,
        with_base.emit_family_add(&family, ARGUMENT, Constant(3))?,
        site.attached().emit_distribution_add(&values, ARGUMENT)?,
    ]);

    thread::spawn(move || run(7)).join().unwrap();
    assert_eq!((counter.read(), family.cell(7).read()), (107, 3));
    assert_eq!(values.quantile(0.5)?, 7);
    Ok(())
}

#[test]
fn a_stub_uses_the_fields_of_a_vm() -> Result<()> {
    let counter = Counter::new("fields", "counter")?;
    let adds = [(&counter, Constant(2))];
    let site = Site::default().base_in_field(ARGUMENT, 32).keep_sp();
    let mut vm = [0, 0, 0, 0, Base::current().as_ptr() as u64];

    assert!(site.emit_add(&adds).is_err());
    function(&[site.save_slots(4, ARGUMENT, 0).emit_add(&adds)?])(vm.as_mut_ptr() as u64);
    assert_eq!(counter.read(), 2);
    Ok(())
}

#[test]
fn free_registers_shorten_a_stub() -> Result<()> {
    let counter = Counter::new("short", "counter")?;
    let adds = [(&counter, Constant(1))];
    let site = Site::default().no_static();

    assert!(site.free_regs(0b111).emit_add(&adds)?.len() < site.emit_add(&adds)?.len());
    Ok(())
}
