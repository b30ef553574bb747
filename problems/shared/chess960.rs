//! The Chess960 start positions, and the `main` of a solution.
#![allow(dead_code)] // Each solution uses only a part of this module.

#[path = "lines.rs"]
mod lines;

use lines::Lines;
use std::process::ExitCode;

pub const CLASSICAL: &str = "RNBQKBNR";

/// Every order of White's eight pieces, alphabetically.
pub fn arrangements() -> Vec<String> {
    let mut found = Vec::new();
    extend(&mut String::new(), &mut found);
    found
}

fn extend(rank: &mut String, found: &mut Vec<String>) {
    if rank.len() == 8 {
        return found.push(rank.clone());
    }
    for (piece, limit) in [('B', 2), ('K', 1), ('N', 2), ('Q', 1), ('R', 2)] {
        if rank.matches(piece).count() < limit {
            rank.push(piece);
            extend(rank, found);
            rank.pop();
        }
    }
}

pub fn bishops_differ(rank: &str) -> bool {
    let files = rank.match_indices('B').map(|(file, _)| file);
    files.sum::<usize>() % 2 == 1
}

pub fn king_between_rooks(rank: &str) -> bool {
    rank.find('R') < rank.find('K') && rank.find('K') < rank.rfind('R')
}

/// The valid first ranks in alphabetical order, but with the classical one first.
pub fn first_ranks() -> Vec<String> {
    let mut ranks = arrangements();
    ranks.retain(|rank| bishops_differ(rank) && king_between_rooks(rank));
    ranks.sort_by_key(|rank| rank != CLASSICAL);
    ranks
}

/// The place of `rank` in `ranks`, counting from 1; 0 if it is not there.
pub fn number_of(rank: &str, ranks: &[String]) -> usize {
    ranks
        .iter()
        .position(|other| other == rank)
        .map_or(0, |index| index + 1)
}

/// The eight lines of the position that has this first rank.
pub fn board(rank: &str) -> String {
    let empty = "........\n".repeat(4);
    format!(
        "{}\npppppppp\n{empty}PPPPPPPP\n{rank}\n",
        rank.to_lowercase()
    )
}

/// Where a case stands in its input.
#[derive(Clone, Copy)]
pub struct Case {
    pub index: usize,
    pub total: usize,
}

/// Answers either run: `encode` turns a number into a board, `decode` a board's last line into a number.
pub fn solve(
    encode: impl Fn(usize, Case) -> String,
    decode: impl Fn(&str, Case) -> usize,
) -> ExitCode {
    lines::exit_code(lines::read_stdin().and_then(|text| {
        let mut input = Lines::new(&text);
        let encoding = input.read("a mode", Some)? == "encode";
        let total = input.number(1..=32)?;
        for case in (0..total).map(|index| Case { index, total }) {
            if encoding {
                print!("{}", encode(input.number(1..=960)?, case));
            } else {
                let rank = input.nth(7).ok_or("a board is cut short")?;
                println!("{}", decode(rank, case));
            }
        }
        Ok(())
    }))
}

/// Answers either run, with the numbering that `ranks` gives.
pub fn solve_with(ranks: &[String]) -> ExitCode {
    solve(
        |number, _| board(&ranks[number - 1]),
        |rank, _| number_of(rank, ranks),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    /// Tries all 5^8 rows of piece letters against the rules, restated.
    fn brute_force() -> BTreeSet<String> {
        let row =
            |code: usize| (0..8).map(move |file| b"KQRBN"[code / 5usize.pow(file) % 5] as char);
        let valid = |rank: &String| {
            let on = |first| {
                rank.chars()
                    .skip(first)
                    .step_by(2)
                    .any(|piece| piece == 'B')
            };
            rank.replace(['Q', 'B', 'N'], "") == "RKR"
                && rank.matches('Q').count() == 1
                && rank.matches('N').count() == 2
                && on(0)
                && on(1)
        };
        (0..5usize.pow(8))
            .map(|code| row(code).collect())
            .filter(valid)
            .collect()
    }

    #[test]
    fn the_960_positions_are_those_that_brute_force_finds() {
        let (ranks, expected) = (first_ranks(), brute_force());
        assert_eq!((ranks.len(), expected.len()), (960, 960));
        assert_eq!(BTreeSet::from_iter(ranks), expected);
    }

    #[test]
    fn the_classical_position_is_number_one() {
        assert_eq!(number_of(CLASSICAL, &first_ranks()), 1);
    }
}
