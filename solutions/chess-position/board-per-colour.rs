//! Wrong: lets a white and a black piece share a square.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{solve, Table, SET};

fn main() -> std::io::Result<()> {
    let mut tables = [Table::new(SET), Table::new(SET)];
    solve(|line| tables[usize::from(line.contains(char::is_uppercase))].accepts(line))
}
