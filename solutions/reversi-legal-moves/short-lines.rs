//! Wrong: looks only six squares ahead, and so misses a line of six discs.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        let board = position.board;
        Ok(move_list(position.mover(), |mover| {
            board.legal_moves(mover).filter(move |square| {
                let flips = |direction| board.enclosed(square.ray(direction).take(6), mover) > 0;
                reversi::DIRECTIONS.into_iter().any(flips)
            })
        }))
    })
}
