//! Wrong: prints the higher score first.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        let (first, second) = (board.count(1), board.count(2));
        if second > first {
            return Ok(format!("2 {second} {first}"));
        }
        Ok(reversi::text::result_line(first, second))
    })
}
