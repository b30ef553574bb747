//! Wrong: never checks that the square is empty.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let mut attempt = Attempt::read(input)?;
        let refused = attempt.refused();
        attempt.position.board[attempt.square] = reversi::EMPTY;
        Ok(attempt.play().unwrap_or(refused))
    })
}
