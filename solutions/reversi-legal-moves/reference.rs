//! Tries every square, by column and then by row.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        Ok(move_list(position.mover(), |mover| {
            position.board.legal_moves(mover)
        }))
    })
}
