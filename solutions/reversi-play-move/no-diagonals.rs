//! Wrong: flips along rows and columns only.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let attempt = Attempt::read(input)?;
        let mut next = attempt.refused();
        for &direction in &reversi::DIRECTIONS[..4] {
            for disc in attempt
                .position
                .board
                .flips_along(attempt.square, direction, attempt.mover)
            {
                next.board = next.board.with([disc, attempt.square], attempt.mover);
            }
        }
        Ok(next)
    })
}
