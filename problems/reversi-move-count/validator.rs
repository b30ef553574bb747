//! Accepts one board.

#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    reversi::lines::validate(|input| reversi::Board::read(input).map(drop))
}
