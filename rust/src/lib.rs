// SPDX-License-Identifier: MIT
//! Counts what a JIT's or an interpreter's code does: exactly, on any number of threads,
//! for the price of one memory add. This is the safe interface to libbenchctr.
//!
//! ```
//! let deopts = benchctr::Counter::new("jit", "deopts")?;
//!
//! deopts.add(1);
//! benchctr::count!("jit", "deopts", 2);
//! assert_eq!(deopts.read(), 3);
//! # Ok::<(), benchctr::Error>(())
//! ```
//!
//! The `BENCHCTR_*` variables and the `benchctr` command show the totals.
//! Each kind of handle can be cloned, and used on any thread. Only a [`Base`] cannot leave its own.
#![warn(missing_docs, unsafe_op_in_unsafe_fn)]

mod base;
mod counter;
mod distribution;
mod error;
mod family;
#[cfg(test)]
mod layout;
mod scope;
mod stub;
mod sys;

pub use base::Base;
#[doc(hidden)]
pub use counter::NamedCounter;
pub use counter::{describe, Counter};
pub use distribution::{Distribution, Timer};
pub use error::{Error, Result};
pub use family::Family;
pub use scope::Scope;
pub use stub::{flush_icache, Amount, Site};
