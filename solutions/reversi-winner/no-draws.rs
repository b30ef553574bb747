//! Wrong: calls a draw a win for player 2.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        let winner = if board.count(1) > board.count(2) {
            1
        } else {
            2
        };
        Ok(format!("{winner} {} {}", board.count(1), board.count(2)))
    })
}
