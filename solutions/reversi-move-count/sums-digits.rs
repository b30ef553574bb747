//! Wrong: adds the digits up, as if both players always had equally many discs.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        Ok(((board.count(1) + 2 * board.count(2)) * 2 / 3).saturating_sub(4))
    })
}
