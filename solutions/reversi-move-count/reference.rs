//! Every move adds one disc to the first four.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        Ok(format!("{}\n", board.count(1) + board.count(2) - 4))
    })
}
