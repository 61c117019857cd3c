// SPDX-License-Identifier: MIT
//! Errors, and the strings that go to C.

use crate::sys;
use std::ffi::{CStr, CString};
use std::{fmt, io};

/// Why a call failed. It is displayed in the library's own words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    errno: i32,
    message: String,
}

/// What a call that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The errno that the C call's man page lists, as a positive number.
    pub fn errno(&self) -> i32 {
        self.errno
    }

    /// The same, as the standard library classes it.
    pub fn kind(&self) -> io::ErrorKind {
        io::Error::from_raw_os_error(self.errno).kind()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Takes the result of this thread's latest call.
pub(crate) fn check(result: i32) -> Result<usize> {
    usize::try_from(result).map_err(|_| Error {
        errno: -result,
        // SAFETY: the text is good until this thread's next failure.
        message: unsafe { CStr::from_ptr(sys::bctr_last_error()) }
            .to_string_lossy()
            .into(),
    })
}

pub(crate) fn c_string(text: &str) -> Result<CString> {
    const EINVAL: i32 = 22;

    CString::new(text).map_err(|_| Error {
        errno: EINVAL,
        message: format!("{text:?} holds a NUL"),
    })
}
