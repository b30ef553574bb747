//! Wrong: never looks at row 1.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::solve;

fn main() -> std::process::ExitCode {
    solve(|input| {
        let digits = input.take(7).flat_map(str::chars);
        Ok(digits.filter(|&digit| digit != '0').count() - 4)
    })
}
