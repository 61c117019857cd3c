// SPDX-License-Identifier: MIT
//! The part of the C headers that this crate uses. `layout.rs` checks all of it against them.
#![allow(non_camel_case_types)]

use std::os::raw::{c_char, c_void};

macro_rules! from_the_headers {
    (
        $(const $constant:ident: $kind:ty = $value:expr;)*
        $(struct $name:ident { $($field:ident: $type:ty,)* })*
        $(fn $function:ident($($parameter:ident: $given:ty),*) -> $result:ty;)*
    ) => {
        $(pub const $constant: $kind = $value;)*
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct $name { $(pub $field: $type,)* }

            impl Default for $name {
                fn default() -> Self {
                    // SAFETY: it has only integers and raw pointers.
                    unsafe { std::mem::zeroed() }
                }
            }
        )*
        extern "C" { $(pub fn $function($($parameter: $given),*) -> $result;)* }

        #[cfg(test)]
        crate::layout::facts! {
            [$($constant)*] [$($name { $($field)* })*] [$($function($($given),*) $result;)*]
        }
    };
}

pub enum bctr_distribution_options {}
pub enum bctr_scope {}
pub enum bctr_stub_info {}

from_the_headers! {
    const BCTR_UNRESOLVED_: u32 = 0xffff_ffff;
    const BCTR_FALLBACK_BIT_: usize = 8;
    const BCTR_DISTRIBUTION_BITS_: u32 = 5;
    const BCTR_BASE_FIELD: u32 = 1;
    const BCTR_BASE_REG: u32 = 2;
    const BCTR_SITE_FLAGS_DEAD: u32 = 0x1;
    const BCTR_SITE_RED_ZONE_DEAD: u32 = 0x2;
    const BCTR_SITE_KEEP_SP: u32 = 0x4;
    const BCTR_SITE_NO_STATIC: u32 = 0x10;
    const BCTR_SITE_ATTACHED: u32 = 0x20;

    struct bctr_family {
        first: u32,
        n: u32,
    }
    struct bctr_family_options {
        size: usize,
        labels: *const *const c_char,
        label: *const c_void,
        label_arg: *mut c_void,
    }
    struct bctr_distribution {
        cells: bctr_family,
    }
    struct bctr_scope_options {
        size: usize,
        parent: *mut bctr_scope,
        file: *const c_char,
        code: *const c_void,
        code_size: usize,
        line: u32,
        reserved: u32,
        name_end: *const c_void,
    }
    struct bctr_site {
        size: usize,
        arch: u32,
        free_regs: u32,
        flags: u32,
        base: u32,
        base_reg: u32,
        base_offset: i32,
        save_slots: u32,
        save_reg: u32,
        save_offset: i32,
        reserved: u32,
    }
    struct bctr_incr {
        id: u32,
        from_reg: u8,
        reg: u8,
        flags: u8,
        reserved: u8,
        value: i64,
    }

    fn bctr_last_error() -> *const c_char;
    fn bctr_register(group: *const c_char, name: *const c_char, id: *mut u32) -> i32;
    fn bctr_resolve_(group: *const c_char, name: *const c_char, keep: i32, cache: *mut u32) -> u32;
    fn bctr_describe(
        group: *const c_char, name: *const c_char, unit: *const c_char, text: *const c_char
    ) -> i32;
    fn bctr_read(id: u32) -> u64;
    fn bctr_base_slow_() -> *mut u64;
    fn bctr_add_slow_(id: u32, n: u64) -> ();
    fn bctr_family_register(
        group: *const c_char, name: *const c_char, n: u32, options: *const bctr_family_options,
        family: *mut bctr_family
    ) -> i32;
    fn bctr_distribution_register(
        group: *const c_char, name: *const c_char, options: *const bctr_distribution_options,
        distribution: *mut bctr_distribution
    ) -> i32;
    fn bctr_distribution_quantile(of: *const bctr_distribution, q: f64, value: *mut u64) -> i32;
    fn bctr_now_ns() -> u64;
    fn bctr_scope_new(
        group: *const c_char, name: *const c_char, options: *const bctr_scope_options,
        scope: *mut *mut bctr_scope
    ) -> i32;
    fn bctr_scope_release(scope: *mut bctr_scope) -> i32;
    fn bctr_scope_register(scope: *mut bctr_scope, name: *const c_char, id: *mut u32) -> i32;
    fn bctr_scope_family_register(
        scope: *mut bctr_scope, name: *const c_char, n: u32, options: *const bctr_family_options,
        family: *mut bctr_family
    ) -> i32;
    fn bctr_scope_set_code(scope: *mut bctr_scope, code: *const c_void, size: usize) -> i32;
    fn bctr_emit_add(
        buf: *mut c_void, cap: usize, site: *const bctr_site, incr: *const bctr_incr, n: usize,
        info: *mut bctr_stub_info
    ) -> i32;
    fn bctr_emit_load_base(
        buf: *mut c_void, cap: usize, site: *const bctr_site, reg: u32, info: *mut bctr_stub_info
    ) -> i32;
    fn bctr_emit_family_add(
        buf: *mut c_void, cap: usize, site: *const bctr_site, family: *const bctr_family, reg: u32,
        amount: *const bctr_incr, info: *mut bctr_stub_info
    ) -> i32;
    fn bctr_emit_distribution_add(
        buf: *mut c_void, cap: usize, site: *const bctr_site, to: *const bctr_distribution,
        reg: u32, info: *mut bctr_stub_info
    ) -> i32;
    fn bctr_flush_icache(code: *mut c_void, length: usize) -> ();
}
