//! Wrong: lists a move once for each direction in which it flips.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        let board = position.board;
        Ok(move_list(position.mover(), |mover| {
            board.legal_moves(mover).flat_map(move |square| {
                let flips = move |&direction: &_| board.enclosed(square.ray(direction), mover) > 0;
                reversi::DIRECTIONS
                    .into_iter()
                    .filter(flips)
                    .map(move |_| square)
            })
        }))
    })
}
