//! The pieces of one chess set, and the `main` of a solution that checks a list of them.
#![allow(dead_code)] // Each program uses only a part of this module.

use std::io;

/// One letter for each piece in the box.
pub const SET: &str = "KQRRBBNNPPPPPPPPkqrrbbnnpppppppp";

#[derive(Clone, Copy)]
pub struct Placement {
    pub piece: char,
    pub file: char,
    pub rank: char,
}

impl Placement {
    /// Parses exactly a piece letter, a file and a rank.
    pub fn parse(text: &str) -> Option<Self> {
        match text.chars().collect::<Vec<_>>()[..] {
            [piece, file @ 'a'..='h', rank @ '1'..='8'] if SET.contains(piece) => {
                Some(Placement { piece, file, rank })
            }
            _ => None,
        }
    }
}

/// A board, and the box beside it.
pub struct Table {
    in_box: String,
    taken: Vec<(char, char)>,
}

impl Table {
    pub fn new(set: &str) -> Self {
        Table {
            in_box: set.to_owned(),
            taken: Vec::new(),
        }
    }

    /// Moves a piece from the box to the board; false if there is none or the square is taken.
    pub fn place(&mut self, Placement { piece, file, rank }: Placement) -> bool {
        match self.in_box.find(piece) {
            Some(index) if !self.taken.contains(&(file, rank)) => {
                self.in_box.remove(index);
                self.taken.push((file, rank));
                true
            }
            _ => false,
        }
    }

    /// Carries out one line of the list; false if the line is in error.
    pub fn accepts(&mut self, line: &str) -> bool {
        let text = line.replace(' ', "");
        text.is_empty() || Placement::parse(&text).is_some_and(|placement| self.place(placement))
    }
}

/// Prints the number of the first line of standard input that `accepts` refuses, or 0.
pub fn solve(mut accepts: impl FnMut(&str) -> bool) -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let index = input.lines().position(|line| !accepts(line));
    println!("{}", index.map_or(0, |index| index + 1));
    Ok(())
}
