//! Wrong: lets both bishops stand on one colour.

#[path = "../../problems/shared/chess960.rs"]
mod chess960;

fn main() -> std::process::ExitCode {
    let mut ranks = chess960::arrangements();
    ranks.retain(|rank| chess960::king_between_rooks(rank));
    chess960::solve_with(&ranks)
}
