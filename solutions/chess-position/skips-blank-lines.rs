//! Wrong: leaves blank lines out of the count.

#[path = "../../problems/shared/chess_set.rs"]
mod chess_set;

use chess_set::{Table, SET};

fn main() -> std::io::Result<()> {
    let mut table = Table::new(SET);
    let input = std::io::read_to_string(std::io::stdin())?;
    let filled = input
        .lines()
        .filter(|line| !line.trim_matches(' ').is_empty());
    let error = filled.zip(1..).find(|(line, _)| !table.accepts(line));
    println!("{}", error.map_or(0, |(_, number)| number));
    Ok(())
}
