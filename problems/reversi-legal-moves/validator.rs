//! Accepts one position.

#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    reversi::lines::validate(|input| reversi::Position::read(input).map(drop))
}
