//! Accepts two positions.

#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    reversi::lines::validate(|input| {
        reversi::Position::read(input)?;
        reversi::Position::read(input).map(drop)
    })
}
