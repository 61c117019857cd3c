// SPDX-License-Identifier: MIT
//! Scopes.

use crate::error::{c_string, check};
use crate::family::{count_of, Owner};
use crate::{sys, Counter, Family, Result};
use std::sync::Arc;
use std::{mem, ptr};

/// Holds the counters of one piece of generated code, such as a trace.
///
/// It is released when it and all its counters and families have been dropped, so no handle can
/// count in ids that have gone to another scope. Keep one of them for as long as its stubs run.
#[derive(Clone, Debug)]
pub struct Scope(Arc<Handle>);

#[derive(Debug)]
struct Handle(*mut sys::bctr_scope);

// SAFETY: the handle is only a number, and any thread may make the calls that take it.
unsafe impl Send for Handle {}
// SAFETY: those calls take the library's lock.
unsafe impl Sync for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: it is live, and this is its last use.
        unsafe { sys::bctr_scope_release(self.0) };
    }
}

impl Scope {
    /// `name` may repeat.
    pub fn new(group: &str, name: &str) -> Result<Scope> {
        Self::with_origin(group, name, None, None)
    }

    /// With a parent, such as a trace's function, and a source file and line. Either scope may
    /// be released first.
    pub fn with_origin(
        group: &str,
        name: &str,
        parent: Option<&Scope>,
        source: Option<(&str, u32)>,
    ) -> Result<Scope> {
        let (group, name, mut raw) = (c_string(group)?, c_string(name)?, ptr::null_mut());
        let file = source.map(|(file, _)| c_string(file)).transpose()?;
        let options = sys::bctr_scope_options {
            size: mem::size_of::<sys::bctr_scope_options>(),
            parent: parent.map_or(ptr::null_mut(), Scope::raw),
            file: file.as_ref().map_or(ptr::null(), |file| file.as_ptr()),
            line: source.map_or(0, |(_, line)| line),
            ..Default::default()
        };

        // SAFETY: the pointers are good for the call, and none is kept.
        check(unsafe { sys::bctr_scope_new(group.as_ptr(), name.as_ptr(), &options, &mut raw) })?;
        Ok(Scope(Arc::new(Handle(raw))))
    }

    pub(crate) fn raw(&self) -> *mut sys::bctr_scope {
        self.0 .0
    }

    /// A counter of its own, from 0. Dumps also have the sum over all scopes.
    pub fn counter(&self, name: &str) -> Result<Counter> {
        let (name, mut id) = (c_string(name)?, 0);

        // SAFETY: the scope is live, and the pointers are good for the call.
        check(unsafe { sys::bctr_scope_register(self.raw(), name.as_ptr(), &mut id) })?;
        Ok(Counter {
            id,
            _scope: Some(self.clone()),
        })
    }

    /// As [`Family::new`].
    pub fn family(&self, name: &str, n: u32) -> Result<Family> {
        Family::register(Owner::Scope(self), name, n, &[])
    }

    /// As [`Family::with_labels`].
    pub fn family_with_labels(&self, name: &str, labels: &[&str]) -> Result<Family> {
        Family::register(Owner::Scope(self), name, count_of(labels), labels)
    }

    /// Says where its code runs. With perf's map on, that names the code there too.
    pub fn set_code(&self, code: &[u8]) -> Result<()> {
        // SAFETY: the scope is live, and the bytes are only read, during the call.
        check(unsafe { sys::bctr_scope_set_code(self.raw(), code.as_ptr().cast(), code.len()) })?;
        Ok(())
    }
}
