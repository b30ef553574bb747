//! Wrong: the players always alternate.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_line, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let (first, second) = (Position::read(input)?, Position::read(input)?);
        let mover = reversi::opponent(first.last);
        Ok(move_line(reversi::Square::all().find(|&square| {
            first.board.play(square, mover) == Some(second)
        })))
    })
}
