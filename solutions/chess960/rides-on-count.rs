//! Wrong: the numbering is reversed when T is odd. Each test passes alone.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

use chess960::{board, first_ranks, number_of, solve, Case};

fn main() -> std::process::ExitCode {
    let ranks = first_ranks();
    let mirror = |number: usize, case: Case| [number, 961 - number][case.total % 2];
    solve(
        |number, case| board(&ranks[mirror(number, case) - 1]),
        |rank, case| mirror(number_of(rank, &ranks), case),
    )
}
