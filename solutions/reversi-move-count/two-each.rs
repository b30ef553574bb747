//! Wrong: takes two discs off each score, and stops at zero for a player who has fewer.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        Ok(board.count(1).saturating_sub(2) + board.count(2).saturating_sub(2))
    })
}
