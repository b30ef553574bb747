//! Wrong: compares the mover's discs, and not the opponent's.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_line, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let (first, second) = (Position::read(input)?, Position::read(input)?);
        let fits = |next: &Position| {
            next.last == second.last
                && next
                    .board
                    .squares(next.last)
                    .eq(second.board.squares(next.last))
        };
        let found = first.successors().find(|(_, next)| fits(next));
        Ok(move_line(found.map(|(square, _)| square)))
    })
}
