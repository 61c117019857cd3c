// SPDX-License-Identifier: MIT
//! Has the C compiler check what `sys.rs` says against the installed headers.

use crate::sys;
use std::any::type_name;
use std::io::Write;
use std::process::{Command, Stdio};

/// Defines `facts()`: expressions of C that must all hold.
macro_rules! facts {
    (
        [$($constant:ident)*]
        [$($name:ident { $($field:ident)* })*]
        [$($function:ident($($given:ty),*) $result:ty;)*]
    ) => {
        pub fn facts() -> Vec<String> {
            use crate::layout::{c_type, field_fact};
            use std::mem::{align_of, size_of};

            let mut facts = vec![$(format!("{} == {}", stringify!($constant), $constant)),*];
            $(
                let (value, name) = ($name::default(), c_type::<$name>());
                facts.push(format!("sizeof({name}) == {}", size_of::<$name>()));
                facts.push(format!("_Alignof({name}) == {}", align_of::<$name>()));
                $(facts.push(field_fact(&value, &value.$field, stringify!($field)));)*
            )*
            $(
                let parameters: &[String] = &[$(c_type::<$given>()),*];
                facts.push(format!(
                    "__builtin_types_compatible_p(__typeof__({}), {} ({}))",
                    stringify!($function),
                    c_type::<$result>(),
                    if parameters.is_empty() { "void".into() } else { parameters.join(", ") },
                ));
            )*
            facts
        }
    };
}
pub(crate) use facts;

fn to_c(rust: &str) -> String {
    if let Some(target) = rust.strip_prefix("*const ") {
        return to_c(target) + " const *";
    }
    if let Some(target) = rust.strip_prefix("*mut ") {
        return to_c(target) + " *";
    }
    match rust.rsplit("::").next().unwrap() {
        "()" | "c_void" => "void".into(),
        "i8" | "u8" => "char".into(),
        "i32" => "int32_t".into(),
        "u32" => "uint32_t".into(),
        "u64" => "uint64_t".into(),
        "usize" => "size_t".into(),
        "f64" => "double".into(),
        name => format!("struct {name}"),
    }
}

pub fn c_type<T>() -> String {
    to_c(type_name::<T>())
}

pub fn field_fact<S, F>(whole: &S, field: &F, name: &str) -> String {
    let offset = field as *const F as usize - whole as *const S as usize;
    let (owner, size) = (c_type::<S>(), std::mem::size_of::<F>());

    format!("offsetof({owner}, {name}) == {offset} && sizeof((({owner} *)0)->{name}) == {size}")
}

/// The compiler's complaints.
fn check(facts: &[String]) -> String {
    let mut compiler = Command::new("sh")
        .args([
            "-c",
            "cc $(pkg-config --cflags benchctr) -fsyntax-only -xc -",
        ])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let input = compiler.stdin.as_mut().unwrap();

    writeln!(input, "#include <benchctr/benchctr.h>").unwrap();
    for fact in facts {
        writeln!(input, "_Static_assert({fact}, \"{fact}\");").unwrap();
    }
    String::from_utf8(compiler.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn declarations_agree_with_the_headers() {
    let mut facts = sys::facts();

    facts.extend([
        concat!("BCTR_VERSION_MAJOR == ", env!("CARGO_PKG_VERSION_MAJOR")).into(),
        concat!("BCTR_VERSION_MINOR == ", env!("CARGO_PKG_VERSION_MINOR")).into(),
        concat!("BCTR_VERSION_PATCH == ", env!("CARGO_PKG_VERSION_PATCH")).into(),
        "BCTR_SLOT_OFFSET(3) == 24".into(),
    ]);
    assert_eq!(check(&facts), "");
    assert!(check(&["BCTR_BASE_REG == 0".into()]).contains("BCTR_BASE_REG == 0"));
}
