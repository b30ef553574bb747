//! Wrong: takes the mover from the second position, so a move out of turn passes.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_line, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let (first, second) = (Position::read(input)?, Position::read(input)?);
        Ok(move_line(reversi::Square::all().find(|&square| {
            first.board.play(square, second.last) == Some(second)
        })))
    })
}
