//! Takes the pieces out of the box, line by line.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{solve, Table, SET};

fn main() -> std::io::Result<()> {
    let mut table = Table::new(SET);
    solve(|line| table.accepts(line))
}
