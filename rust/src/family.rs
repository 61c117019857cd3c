// SPDX-License-Identifier: MIT
//! Families.

use crate::error::{c_string, check};
use crate::{base, sys, Counter, Result, Scope};
use std::ffi::CString;
use std::{mem, ptr};

/// Counters that are picked by an index, such as an opcode. Past the last, an index goes to the
/// cell `(other)`. One that is in a [`Scope`] keeps that alive.
#[derive(Clone, Debug)]
pub struct Family {
    pub(crate) cells: sys::bctr_family,
    scope: Option<Scope>,
}

impl Family {
    /// Has `n` cells, which are labelled with their indices.
    pub fn new(group: &str, name: &str, n: u32) -> Result<Family> {
        Self::register(Owner::Group(group), name, n, &[])
    }

    /// Has a cell for each label.
    pub fn with_labels(group: &str, name: &str, labels: &[&str]) -> Result<Family> {
        Self::register(Owner::Group(group), name, count_of(labels), labels)
    }

    /// `labels` is empty, or has at least `n`.
    pub(crate) fn register(owner: Owner, name: &str, n: u32, labels: &[&str]) -> Result<Family> {
        let name = c_string(name)?;
        let labels = labels.iter().map(|label| c_string(label));
        let labels = labels.collect::<Result<Vec<CString>>>()?;
        let table: Vec<_> = labels.iter().map(|label| label.as_ptr()).collect();
        let options = sys::bctr_family_options {
            size: mem::size_of::<sys::bctr_family_options>(),
            labels: if table.is_empty() {
                ptr::null()
            } else {
                table.as_ptr()
            },
            ..Default::default()
        };
        let (name, mut cells, mut scope) = (name.as_ptr(), Default::default(), None);

        // SAFETY: the pointers are good for the call, and the labels are copied.
        check(unsafe {
            match owner {
                Owner::Group(group) => {
                    let group = c_string(group)?;
                    sys::bctr_family_register(group.as_ptr(), name, n, &options, &mut cells)
                }
                Owner::Scope(owner) => {
                    scope = Some(owner.clone());
                    sys::bctr_scope_family_register(owner.raw(), name, n, &options, &mut cells)
                }
            }
        })?;
        Ok(Family { cells, scope })
    }

    #[inline]
    pub(crate) fn id(&self, index: usize) -> u32 {
        self.cells.first + index.min(self.cells.n as usize) as u32
    }

    /// Adds `n` to a cell, on the running thread.
    #[inline]
    pub fn add(&self, index: usize, n: u64) {
        // SAFETY: any index gives one of the family's ids.
        unsafe { base::add(self.id(index), n) }
    }

    /// One cell, to read it or to emit a stub for it.
    pub fn cell(&self, index: usize) -> Counter {
        Counter {
            id: self.id(index),
            _scope: self.scope.clone(),
        }
    }
}

pub(crate) enum Owner<'a> {
    Group(&'a str),
    Scope(&'a Scope),
}

/// The library refuses far fewer than the most that this gives.
pub(crate) fn count_of(labels: &[&str]) -> u32 {
    labels.len().try_into().unwrap_or(u32::MAX)
}
