//! Wrong: the players always alternate.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let mut attempt = Attempt::read(input)?;
        attempt.mover = reversi::opponent(attempt.position.last);
        Ok(attempt.play().unwrap_or(attempt.refused()))
    })
}
