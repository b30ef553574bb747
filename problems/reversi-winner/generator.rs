//! Final boards.

#[path = "../shared/reversi/boards.rs"]
mod boards;
#[path = "../shared/random.rs"]
mod random;
#[path = "../shared/reversi/mod.rs"]
mod reversi;

use random::Random;

/// A board on which the players' scores differ by `margin`. It has at most three empty squares:
/// each forces its lines into one colour, so a close score with more of them is very rare.
fn close(random: &mut Random, size: usize, margin: usize) -> String {
    let size = size.clamp(58, 60);
    let size = size - (size + margin) % 2;
    let leader = random.variant(&boards::PLAYERS);
    random.search(|random| {
        let board = boards::finished(random, size);
        (board.count(leader) == board.count(reversi::opponent(leader)) + margin)
            .then(|| board.to_string())
    })
}

fn main() -> std::process::ExitCode {
    random::generate(&[
        ("played", |random, _| {
            boards::played(random, 60).board.to_string()
        }),
        ("finished", |random, size| {
            boards::finished(random, size).to_string()
        }),
        ("wipe-out", |random, size| {
            boards::one_colour(random, size).to_string()
        }),
        ("draw", |random, size| close(random, size, 0)),
        ("by-one", |random, size| close(random, size, 1)),
        ("by-two", |random, size| close(random, size, 2)),
    ])
}
