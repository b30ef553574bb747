//! Accepts a position that is not final, and a move.

#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    reversi::lines::validate(|input| reversi::text::Attempt::read(input).map(drop))
}
