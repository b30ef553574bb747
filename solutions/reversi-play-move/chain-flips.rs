//! Wrong: a flipped disc flips others in its turn.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let attempt = Attempt::read(input)?;
        let Some(mut next) = attempt.play() else {
            return Ok(attempt.refused());
        };
        for disc in attempt.position.board.flips(attempt.square, attempt.mover) {
            next = next.board.force(disc, attempt.mover);
        }
        Ok(next)
    })
}
