//! Plays the move; after an illegal one, names the player who tried.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let attempt = Attempt::read(input)?;
        Ok(attempt.play().unwrap_or(attempt.refused()))
    })
}
