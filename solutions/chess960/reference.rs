//! Lists all positions, with the classical one first.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

fn main() -> std::process::ExitCode {
    chess960::solve_with(&chess960::first_ranks())
}
