//! Positions, with and without moves.

#[path = "../shared/reversi/attempts.rs"]
mod attempts;
#[path = "../shared/reversi/boards.rs"]
mod boards;
#[path = "../shared/random.rs"]
mod random;
#[path = "../shared/reversi/mod.rs"]
mod reversi;

use random::Random;
use reversi::{Board, Position};

fn with_last(board: Board, random: &mut Random) -> String {
    Position {
        board,
        last: random.pick(&boards::PLAYERS),
    }
    .to_string()
}

fn main() -> std::process::ExitCode {
    random::generate(&[
        ("played", |random, size| {
            boards::played(random, size).to_string()
        }),
        ("scattered", |random, size| {
            boards::scattered_position(random, size).to_string()
        }),
        ("many-moves", |random, size| {
            boards::many_moves(random, size).to_string()
        }),
        ("single-move", |random, size| {
            boards::single_move(random, size).to_string()
        }),
        ("pass", |random, size| {
            boards::passing(random, size).to_string()
        }),
        ("six", |random, size| {
            attempts::six(random, size).position.to_string()
        }),
        ("star", |random, size| {
            attempts::star(random, size).position.to_string()
        }),
        ("decoys", |random, size| {
            attempts::decoys(random, size).position.to_string()
        }),
        ("finished", |random, size| {
            with_last(boards::finished(random, size), random)
        }),
        ("wipe-out", |random, size| {
            with_last(boards::one_colour(random, size), random)
        }),
    ])
}
