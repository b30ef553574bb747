//! Tries each of the mover's legal moves.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_line, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let (first, second) = (Position::read(input)?, Position::read(input)?);
        let found = first.successors().find(|&(_, next)| next == second);
        Ok(move_line(found.map(|(square, _)| square)))
    })
}
