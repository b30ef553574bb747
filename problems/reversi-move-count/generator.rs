//! Boards, from games and otherwise.

#[path = "../shared/reversi/boards.rs"]
mod boards;
#[path = "../shared/random.rs"]
mod random;
#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    random::generate(&[
        ("played", |random, size| {
            boards::played(random, size).board.to_string()
        }),
        ("scattered", |random, size| {
            boards::scattered(random, size).to_string()
        }),
        ("one-colour", |random, size| {
            boards::one_colour(random, size).to_string()
        }),
    ])
}
