//! Wrong: decodes to 0..959.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

use chess960::{board, first_ranks, number_of, solve};

fn main() -> std::process::ExitCode {
    let ranks = first_ranks();
    solve(
        |number, _| board(&ranks[number - 1]),
        |rank, _| number_of(rank, &ranks) - 1,
    )
}
