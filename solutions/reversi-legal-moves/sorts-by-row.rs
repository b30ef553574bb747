//! Wrong: sorts by row first.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        Ok(move_list(position.mover(), |mover| {
            let mut moves: Vec<_> = position.board.legal_moves(mover).collect();
            moves.sort_by_key(|square| square.row);
            moves
        }))
    })
}
