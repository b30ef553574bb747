//! Wrong: prints an empty list for a final position that has empty squares.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        let stuck = (position.board.count(reversi::EMPTY) > 0).then_some(position.last);
        Ok(move_list(position.mover().or(stuck), |mover| {
            position.board.legal_moves(mover)
        }))
    })
}
