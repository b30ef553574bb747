//! Wrong: allows a move that flips nothing.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_line, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let (first, second) = (Position::read(input)?, Position::read(input)?);
        let fits = |&square: &_| {
            first
                .mover()
                .is_some_and(|mover| first.board.force(square, mover) == second)
        };
        let found = first.board.squares(reversi::EMPTY).find(fits);
        Ok(move_line(found))
    })
}
