// SPDX-License-Identifier: MIT
//! Counting from Rust.

use benchctr::{count, Base, Counter, Distribution, Family, Result, Scope};
use std::io::ErrorKind;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

#[test]
fn every_way_is_exact_on_threads() -> Result<()> {
    let counter = Counter::new("threads", "counter")?;
    let family = Family::new("threads", "family", 2)?;

    thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                for i in 0..30_000 {
                    counter.add(1);
                    count!("threads", "counter", 10);
                    Base::current().add(&counter, 100);
                    family.add(i % 3, 1);
                    Base::current().add_cell(&family, usize::MAX, 1);
                }
            });
        }
    });
    assert_eq!(counter.read(), 120_000 * 111);
    let cells = [0, 1, 2].map(|index| family.cell(index).read());
    assert_eq!(cells, [40_000, 40_000, 160_000]);
    Ok(())
}

#[test]
fn each_thread_has_its_own_base() {
    let ours = Base::current().as_ptr() as usize;
    let theirs = thread::spawn(|| Base::current().as_ptr() as usize);

    assert_ne!(theirs.join().unwrap(), ours);
}

#[test]
fn values_reach_the_buckets_that_the_library_reads() -> Result<()> {
    let sizes = Distribution::new("buckets", "sizes")?;

    assert!(sizes.quantile(0.5).is_err());
    for value in (0..64).chain((6..64).flat_map(|bit| [1 << bit, 3 << (bit - 1)])) {
        sizes.add(value);
        assert!(
            sizes.quantile(1.0)?.abs_diff(value) <= value / 64,
            "{value}"
        );
    }
    sizes.add(u64::MAX);
    assert!(sizes.quantile(1.0)? > u64::MAX / 64 * 63);
    Ok(())
}

#[test]
fn a_timer_adds_its_age() -> Result<()> {
    let pauses = Distribution::new("timer", "pause_ns")?;
    let timer = pauses.time();

    thread::sleep(Duration::from_millis(2));
    assert!(pauses.quantile(0.5).is_err());
    drop(timer);
    assert!((1_950_000..60_000_000_000).contains(&pauses.quantile(0.5)?));
    Ok(())
}

#[test]
fn a_scope_lasts_as_long_as_any_of_its_handles() -> Result<()> {
    let exits = || Scope::new("lasting", "trace")?.family("exits", 2);
    let entries = || Scope::new("lasting", "trace")?.counter("entries");
    let (cell, counter) = (exits()?.cell(0), entries()?);
    let ids = [cell.id(), counter.id()];
    let others = [exits()?.cell(0), entries()?];

    assert!(others.iter().all(|other| !ids.contains(&other.id())));
    thread::spawn(move || drop((cell, counter))).join().unwrap();
    assert_eq!([exits()?.cell(0).id(), entries()?.id()], ids);
    Ok(())
}

#[test]
fn errors_say_why() -> Result<()> {
    Counter::new("errors", "taken")?;
    let error = Family::new("errors", "taken", 2).unwrap_err();

    assert_eq!(
        (error.errno(), error.kind()),
        (17, ErrorKind::AlreadyExists)
    );
    assert!(error.to_string().contains("errors/taken"), "{error}");
    for name in ["", "a\0b"] {
        let error = Counter::new("errors", name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
    }
    assert!(Family::with_labels("errors", "none", &[]).is_err());
    Ok(())
}

#[test]
#[ignore = "the next test runs it"]
fn dumped() -> Result<()> {
    let function = Scope::with_origin("jit", "draw", None, Some(("scene.lua", 7)))?;
    let trace = Scope::with_origin("jit", "trace 1", Some(&function), None)?;
    let sizes = Distribution::new("jit", "sizes")?;

    trace.set_code(&[0; 77])?;
    trace.family_with_labels("exits", &["guard"])?.add(0, 5);
    benchctr::describe("jit", "sizes", "bytes", "Of each trace")?;
    sizes.add(12_000);
    sizes.add(345);
    Ok(())
}

#[test]
fn a_dump_has_it_all_unless_its_group_is_off() {
    for (off, expected) in [("other", true), ("jit", false)] {
        let output = Command::new(env::current_exe().unwrap())
            .args(["--ignored", "dumped"])
            .envs([("BENCHCTR_FORMAT", "json"), ("BENCHCTR_GROUPS_OFF", off)])
            .output()
            .unwrap();
        let dump = String::from_utf8(output.stderr).unwrap();

        assert!(output.status.success());
        for text in [
            "scene.lua",
            "\"parent\"",
            "guard",
            ":77",
            ":12345",
            "Of each trace",
        ] {
            assert_eq!(dump.contains(text), expected, "{text} in {dump}");
        }
    }
}
