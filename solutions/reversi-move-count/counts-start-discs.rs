//! Wrong: counts the four starting discs as moves.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| Ok(64 - Board::read(input)?.count(reversi::EMPTY)))
}
