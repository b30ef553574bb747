//! Wrong: the ninth line names who moves next.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let attempt = Attempt::read(input)?;
        let mut next = attempt.play().unwrap_or(attempt.refused());
        next.last = next.mover().unwrap_or(next.last);
        Ok(next)
    })
}
