//! Wrong: always prints one position, and hides the number in trailing spaces.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

use chess960::{board, solve, CLASSICAL};

fn main() -> std::process::ExitCode {
    solve(
        |number, _| format!("{}{}\n", board(CLASSICAL).trim_end(), " ".repeat(number)),
        |rank, _| rank.matches(' ').count(),
    )
}
