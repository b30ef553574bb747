//! Wrong: allows a third knight of each colour.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{solve, Table, SET};

fn main() -> std::io::Result<()> {
    let mut table = Table::new(&format!("{SET}Nn"));
    solve(|line| table.accepts(line))
}
