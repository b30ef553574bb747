//! Counts each player's discs.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{result_line, solve};
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        Ok(result_line(board.count(1), board.count(2)))
    })
}
