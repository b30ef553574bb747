//! Where two files first disagree.

use super::scanner::Scanner;

/// Where the files first disagree, as byte offsets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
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
pub enum Unit {
    Token,
    Line,
    Byte,
}

impl Difference {
    pub fn here(unit: Unit, answer: &Scanner, output: &Scanner) -> Self {
        Self::At {
            unit,
            expected: answer.offset(),
            got: output.offset(),
        }
    }
}
