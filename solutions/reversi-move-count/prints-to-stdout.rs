//! Wrong: prints the right number, but not to `OUTPUT.txt`.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string("INPUT.txt")?;
    let board = reversi::Board::read(&mut reversi::lines::Lines::new(&text))?;
    println!("{}", 60 - board.count(reversi::EMPTY));
    Ok(())
}
