//! Wrong: gives player 2 every square that is not player 1's.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{result_line, solve};
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let first = Board::read(input)?.count(1);
        Ok(result_line(first, 64 - first))
    })
}
