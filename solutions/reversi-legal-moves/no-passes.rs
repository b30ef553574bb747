//! Wrong: ends the game as soon as one player cannot move.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{move_list, solve};
use reversi::Position;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let position = Position::read(input)?;
        let mover = position.mover().filter(|&mover| mover != position.last);
        Ok(move_list(mover, |mover| position.board.legal_moves(mover)))
    })
}
