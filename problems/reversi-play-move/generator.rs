//! Positions with a move to play, legal or not.

#[path = "../shared/reversi/attempts.rs"]
mod attempts;
#[path = "../shared/reversi/boards.rs"]
mod boards;
#[path = "../shared/random.rs"]
mod random;
#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    random::generate(&[
        ("played", |random, size| {
            attempts::played(random, size).to_string()
        }),
        ("single", |random, size| {
            attempts::single(random, size).to_string()
        }),
        ("six", |random, size| {
            attempts::six(random, size).to_string()
        }),
        ("star", |random, size| {
            attempts::star(random, size).to_string()
        }),
        ("mixed", |random, size| {
            attempts::mixed(random, size).to_string()
        }),
        ("forced", |random, size| {
            attempts::forced(random, size).to_string()
        }),
        ("after-pass", |random, size| {
            attempts::after_pass(random, size).to_string()
        }),
        ("before-pass", |random, size| {
            attempts::before_pass(random, size).to_string()
        }),
        ("wipe-out", |random, size| {
            attempts::wipe_out(random, size).to_string()
        }),
        ("decoys", |random, size| {
            attempts::decoys(random, size).to_string()
        }),
        ("occupied", |random, size| {
            attempts::occupied(random, size).to_string()
        }),
        ("out-of-turn", |random, size| {
            attempts::out_of_turn(random, size).to_string()
        }),
        ("illegal-after-pass", |random, size| {
            attempts::illegal_after_pass(random, size).to_string()
        }),
    ])
}
