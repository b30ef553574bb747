//! Comparing line by line.

use std::io;

use super::difference::{Difference, Unit};
use super::scanner::{Scanner, skip_common};
use crate::checker::is_space;

pub fn compare(answer: &mut Scanner, output: &mut Scanner) -> io::Result<Option<Difference>> {
    // Lines that differ only in trailing spaces have nothing else left from where they part.
    while !skip_common(answer, output)? {
        let difference = Difference::here(Unit::Line, answer, output);
        if !(finish_line(answer)? && finish_line(output)?) {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

/// Moves to the next line, if only spaces are left of this one.
fn finish_line(file: &mut Scanner) -> io::Result<bool> {
    match file.skip_while(|byte| byte != b'\n' && is_space(byte))? {
        Some(b'\n') => file.advance(1),
        Some(_) => return Ok(false),
        None => {}
    }
    Ok(true)
}
