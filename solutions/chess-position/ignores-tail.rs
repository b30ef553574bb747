//! Wrong: reads three characters and ignores the rest of the line.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{solve, Table, SET};

fn main() -> std::io::Result<()> {
    let mut table = Table::new(SET);
    solve(|line| table.accepts(&line.replace(' ', "").chars().take(3).collect::<String>()))
}
