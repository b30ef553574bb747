//! Wrong: a line that leaves the board comes back on the other side.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::{Position, Square, DIRECTIONS, EMPTY};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        let board = position.board;
        let line = |from: Square, (right, up): (i8, i8)| {
            (1..8).map(move |steps| Square {
                column: (from.column + steps * right) & 7,
                row: (from.row + steps * up) & 7,
            })
        };
        Ok(move_list(position.mover(), |mover| {
            board.squares(EMPTY).filter(move |&square| {
                DIRECTIONS
                    .into_iter()
                    .any(|direction| board.enclosed(line(square, direction), mover) > 0)
            })
        }))
    })
}
