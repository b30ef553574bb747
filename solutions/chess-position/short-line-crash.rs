//! Crashes: takes a line's third character without checking that it has one.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{solve, Table, SET};

fn main() -> std::io::Result<()> {
    let mut table = Table::new(SET);
    solve(|line| {
        let text = line.replace(' ', "");
        text.is_empty() || (text.as_bytes()[2].is_ascii_digit() && table.accepts(&text))
    })
}
