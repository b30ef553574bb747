//! Wrong: adds the empty squares to the winner's score, as tournaments do.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{result_line, solve};
use reversi::Board;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let board = Board::read(input)?;
        let [empty, first, second] = [0, 1, 2].map(|content| board.count(content));
        let bonus = |own, other| if own > other { empty } else { 0 };
        Ok(result_line(
            first + bonus(first, second),
            second + bonus(second, first),
        ))
    })
}
