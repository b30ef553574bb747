//! Wrong: finds a legal move on a newly filled square, and never checks the flips.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_line, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let (first, second) = (Position::read(input)?, Position::read(input)?);
        let found = first
            .successors()
            .find(|&(square, next)| next.last == second.last && second.board[square] == next.last);
        Ok(move_line(found.map(|(square, _)| square)))
    })
}
