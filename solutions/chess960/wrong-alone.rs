//! Wrong only for 777, and only when T = 1: the exhaustive group alone shows it.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

use chess960::{board, first_ranks, number_of, solve};

fn main() -> std::process::ExitCode {
    let ranks = first_ranks();
    solve(
        |number, case| match (number, case.total) {
            (777, 1) => board("RNBQKNBR"),
            _ => board(&ranks[number - 1]),
        },
        |rank, _| number_of(rank, &ranks),
    )
}
