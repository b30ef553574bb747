//! Wrong on a single number: 402 gets the position of 401.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

fn main() -> std::process::ExitCode {
    let mut ranks = chess960::first_ranks();
    ranks[401] = ranks[400].clone();
    chess960::solve_with(&ranks)
}
