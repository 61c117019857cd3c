// SPDX-License-Identifier: MIT
//! Finds libbenchctr with the program pkg-config.

use std::env;
use std::process::{exit, Command};

fn pkg_config(flags: &[&str]) -> Result<String, String> {
    let program = env::var("PKG_CONFIG").unwrap_or_else(|_| "pkg-config".into());
    let output = Command::new(&program)
        .args(flags)
        .arg(concat!("benchctr >= ", env!("CARGO_PKG_VERSION")))
        .output()
        .map_err(|error| format!("cannot run {program}: {error}"))?;

    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn link() -> Result<(), String> {
    let libdir = pkg_config(&["--variable=libdir"])?;

    println!("cargo:rustc-link-search=native={libdir}");
    if env::var_os("CARGO_FEATURE_STATIC").is_none() {
        println!("cargo:rustc-link-lib=benchctr");
        return Ok(());
    }
    println!("cargo:rerun-if-changed={libdir}/libbenchctr.a");
    println!("cargo:rustc-link-lib=static=benchctr");
    for flag in pkg_config(&["--static", "--libs"])?.split_whitespace() {
        if flag != "-lbenchctr" && (flag.starts_with("-l") || flag.starts_with("-L")) {
            println!("cargo:rustc-flags={flag}");
        }
    }
    Ok(())
}

fn main() {
    for suffix in ["", "_PATH", "_LIBDIR", "_SYSROOT_DIR"] {
        println!("cargo:rerun-if-env-changed=PKG_CONFIG{suffix}");
    }
    if let Err(message) = link() {
        eprintln!("{message}\nInstall libbenchctr, and put its lib/pkgconfig in PKG_CONFIG_PATH.");
        exit(1);
    }
}
