//! Wrong: a player wins only with more than half of the squares.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        let winner = [1, 2]
            .into_iter()
            .find(|&player| board.count(player) > 32)
            .unwrap_or(0);
        Ok(format!("{winner} {} {}", board.count(1), board.count(2)))
    })
}
