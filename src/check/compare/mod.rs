//! Compares an output with the answer, in bounded memory whatever their size.

mod any_order;
mod explain;
mod lines;
mod number;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;
mod window;

use std::io::{self, Read, Seek};

use super::Rejection;
use crate::model::{Comparer, Tolerance};
use number::Numbers;
use scanner::{Fold, Scanner, skip_common};

pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

/// Where the files first disagree, as byte offsets.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Difference {
    At {
        unit: Unit,
        expected: u64,
        got: u64,
    },
    /// Of lines in any order: one that the output lacks, and one that it has too often.
    Unmatched {
        missing: Option<u64>,
        surplus: Option<u64>,
    },
}

/// What it is that differs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Token,
    Line,
    Byte,
}

/// Why `output` is wrong, if it is. Both must be at their start.
pub fn compare(
    comparer: &Comparer,
    answer: &mut dyn Stream,
    output: &mut dyn Stream,
) -> io::Result<Option<Rejection>> {
    let Some(difference) = first_difference(comparer, answer, output)? else {
        return Ok(None);
    };
    explain::explain(comparer, difference, answer, output).map(Some)
}

fn first_difference(
    comparer: &Comparer,
    answer: &mut dyn Stream,
    output: &mut dyn Stream,
) -> io::Result<Option<Difference>> {
    let fold = Fold::of(comparer);
    let (answer, output) = (
        &mut Scanner::new(answer, fold),
        &mut Scanner::new(output, fold),
    );
    if *comparer != Comparer::Exact {
        answer.skip_bom()?;
        output.skip_bom()?;
    }
    match *comparer {
        Comparer::Exact => exact(answer, output),
        Comparer::Lines { any_order, .. } if any_order => any_order::compare(answer, output),
        Comparer::Lines { .. } => lines::compare(answer, output),
        Comparer::Tokens { .. } => tokens::compare(answer, output, Numbers::AsText, false),
        Comparer::Float(tolerance) => {
            tokens::compare(answer, output, Numbers::Float(tolerance), false)
        }
        Comparer::Kattis {
            tolerance,
            space_change_sensitive,
            ..
        } => {
            let numbers = match tolerance == Tolerance::default() {
                true => Numbers::AsText,
                false => Numbers::Kattis(tolerance),
            };
            tokens::compare(answer, output, numbers, space_change_sensitive)
        }
    }
}

fn exact(answer: &mut Scanner, output: &mut Scanner) -> io::Result<Option<Difference>> {
    let same = skip_common(answer, output)?;
    Ok((!same).then(|| Difference::here(Unit::Byte, answer, output)))
}

impl Difference {
    fn here(unit: Unit, answer: &Scanner, output: &Scanner) -> Self {
        Self::At {
            unit,
            expected: answer.offset(),
            got: output.offset(),
        }
    }
}
