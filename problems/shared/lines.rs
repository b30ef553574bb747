//! A strict line reader whose errors name the line, and the `main` of a validator.
#![allow(dead_code)] // Each program uses only a part of this module.

use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::str::SplitTerminator;

/// Four times the largest valid input of any bundled problem.
const MAX_INPUT_BYTES: usize = 1 << 20;

pub struct Lines<'a> {
    rest: SplitTerminator<'a, char>,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Lines {
            rest: text.split_terminator('\n'),
            number: 0,
        }
    }

    /// Blames the line that was read last.
    pub fn error(&self, cause: impl Display) -> String {
        format!("line {}: {cause}", self.number)
    }

    /// Reads a line that `parse` must accept; `expected` describes such a line.
    pub fn read<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, String> {
        match self.next() {
            Some(line) => parse(line).ok_or_else(|| {
                let head: String = line.chars().take(40).collect();
                self.error(format!("expected {expected}, found {head:?}"))
            }),
            None => Err(self.error(format!("expected {expected}, found the end of the input"))),
        }
    }

    /// Reads a number written with no sign, padding or leading zero.
    pub fn number(&mut self, range: RangeInclusive<usize>) -> Result<usize, String> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(&expected, |line| {
            let number: usize = line.parse().ok()?;
            (range.contains(&number) && number.to_string() == line).then_some(number)
        })
    }

    fn end(&mut self) -> Result<(), String> {
        match self.next() {
            Some(_) => Err(self.error("expected the end of the input")),
            None => Ok(()),
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.number += 1;
        self.rest.next()
    }
}

/// Succeeds if `check` accepts standard input and leaves none of it unread.
pub fn validate(check: impl FnOnce(&mut Lines) -> Result<(), String>) -> ExitCode {
    exit_code(read_stdin().and_then(|text| {
        let mut lines = Lines::new(&text);
        check(&mut lines)?;
        lines.end()
    }))
}

pub fn read_stdin() -> Result<String, String> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(MAX_INPUT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| format!("cannot read the input: {error}"))?;
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(format!("the input is over {MAX_INPUT_BYTES} bytes"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Prints the error, if there is one.
pub fn exit_code(outcome: Result<(), String>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::FAILURE
        }
    }
}
