//! Wrong: lets the king stand outside the rooks.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

fn main() -> std::process::ExitCode {
    let mut ranks = chess960::arrangements();
    ranks.retain(|rank| chess960::bishops_differ(rank));
    chess960::solve_with(&ranks)
}
