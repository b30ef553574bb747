//! Wrong: the numbering shifts with the case's place in the input.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

use chess960::{board, first_ranks, number_of, solve};

fn main() -> std::process::ExitCode {
    let ranks = first_ranks();
    solve(
        |number, case| board(&ranks[(number + case.index) % 960]),
        |rank, case| (number_of(rank, &ranks) + 958 - case.index) % 960 + 1,
    )
}
