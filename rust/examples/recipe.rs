// SPDX-License-Identifier: MIT
//! Counts the opcodes of a tiny interpreter, on two threads.

// begin recipe
use benchctr::{count, Base, Family};

fn interpret(code: &[u8], opcodes: &Family) -> u64 {
    let base = Base::current();
    let mut value = 0;

    count!("vm", "calls", 1);
    for &opcode in code {
        base.add_cell(opcodes, opcode.into(), 1);
        value = if opcode == 0 { value + 1 } else { value * 2 };
    }
    value
}

fn main() -> benchctr::Result<()> {
    let opcodes = Family::with_labels("vm", "opcodes", &["inc", "double"])?;

    std::thread::scope(|threads| {
        threads.spawn(|| interpret(&[0, 1, 1], &opcodes));
        threads.spawn(|| interpret(&[0, 0, 1], &opcodes));
    });
    assert_eq!(opcodes.cell(1).read(), 3);
    Ok(())
}
// end recipe
