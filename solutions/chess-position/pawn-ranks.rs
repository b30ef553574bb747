//! Wrong: applies a rule of play, and refuses pawns on ranks 1 and 8.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{solve, Table, SET};

fn main() -> std::io::Result<()> {
    let mut table = Table::new(SET);
    solve(|line| table.accepts(line) && !(line.contains(['P', 'p']) && line.contains(['1', '8'])))
}
