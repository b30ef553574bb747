//! Pairs of positions: one move apart, or very nearly so.

#[path = "../shared/reversi/attempts.rs"]
mod attempts;
#[path = "../shared/reversi/boards.rs"]
mod boards;
#[path = "../shared/random.rs"]
mod random;
#[path = "../shared/reversi/mod.rs"]
mod reversi;

use random::Random;
use reversi::text::Attempt;
use reversi::{opponent, Board, Position, Square, DIRECTIONS, EMPTY};

/// Takes a legal move and the board after it, and spoils that board if it can.
type Spoiler = fn(&mut Random, &Attempt, Board) -> Option<Board>;

/// The move itself is carried out wrongly.
const BOTCHES: [Spoiler; 8] = [
    // One disc is left unflipped.
    |random, attempt, after| Some(after.with(random.any(flips(attempt)), opponent(attempt.mover))),
    // One line is left unflipped.
    |random, attempt, after| {
        let line = attempt.position.board.flips_along(
            attempt.square,
            random.pick(&DIRECTIONS),
            attempt.mover,
        );
        Some(after.with(line, opponent(attempt.mover)))
    },
    // A line that nothing closes is flipped too.
    |random, attempt, after| {
        let line = attempt.square.ray(random.pick(&DIRECTIONS));
        Some(after.with(
            line.take_while(|&disc| after[disc] == opponent(attempt.mover)),
            attempt.mover,
        ))
    },
    // Another disc is flipped in place of a right one, so both scores are as they should be.
    |random, attempt, after| {
        let other = opponent(attempt.mover);
        let wrong_disc = random.any(after.squares(other))?;
        Some(
            after
                .with(random.any(flips(attempt)), other)
                .with([wrong_disc], attempt.mover),
        )
    },
    // The new disc has the wrong colour.
    |_, attempt, after| Some(after.with([attempt.square], opponent(attempt.mover))),
    // Nothing is flipped.
    |_, attempt, after| Some(after.with(flips(attempt), opponent(attempt.mover))),
    // The new disc is missing.
    |_, attempt, after| Some(after.with([attempt.square], EMPTY)),
    // The opponent's reply is played as well.
    |random, attempt, after| {
        let replies = Position {
            board: after,
            last: attempt.mover,
        };
        random.any(replies.successors()).map(|(_, next)| next.board)
    },
];

fn flips(attempt: &Attempt) -> impl Iterator<Item = Square> + '_ {
    attempt.position.board.flips(attempt.square, attempt.mover)
}

fn after(attempt: &Attempt) -> Position {
    attempt.position.board.force(attempt.square, attempt.mover)
}

/// The position, and what the move makes of it when nobody asks whether it is legal.
fn pair(attempt: Attempt) -> String {
    format!("{}{}", attempt.position, after(&attempt))
}

fn spoiled(
    random: &mut Random,
    size: usize,
    spoil: impl Fn(&mut Random, &Attempt, Board) -> Option<Board>,
) -> String {
    random.search(|random| {
        let attempt = attempts::mixed(random, size);
        let right = after(&attempt);
        let board = spoil(random, &attempt, right.board)?;
        let usable = board != right.board && board.centre_is_filled();
        usable.then(|| format!("{}{}", attempt.position, Position { board, ..right }))
    })
}

fn botched(random: &mut Random, size: usize) -> String {
    let botch = random.variant(&BOTCHES);
    spoiled(random, size, botch)
}

/// The move is right, but one square that it should not touch changes too.
fn stray(random: &mut Random, size: usize) -> String {
    let (own, other) = (1, 2);
    let (from, to) = random.variant(&[
        (other, own),
        (own, other),
        (EMPTY, own),
        (other, EMPTY),
        (EMPTY, other),
        (own, EMPTY),
    ]);
    spoiled(random, size.min(58), |random, attempt, after| {
        let content = |role: u8| [EMPTY, attempt.mover, opponent(attempt.mover)][usize::from(role)];
        let untouched = |&square: &Square| attempt.position.board[square] == after[square];
        Some(after.with(
            random.any(after.squares(content(from)).filter(untouched)),
            content(to),
        ))
    })
}

/// The second board is right, but its ninth line is not.
fn wrong_last(attempt: Attempt) -> String {
    let second = Position {
        last: opponent(attempt.mover),
        ..after(&attempt)
    };
    format!("{}{second}", attempt.position)
}

/// The last player moves again, though the opponent could.
fn out_of_turn(random: &mut Random, size: usize) -> String {
    let Attempt {
        position,
        mover,
        square,
    } = attempts::out_of_turn(random, size);
    let board = position.board.force(square, position.last).board;
    format!(
        "{position}{}",
        Position {
            board,
            last: random.variant(&[position.last, position.last, mover])
        }
    )
}

/// The board stays; the ninth line may change, as if for a pass.
fn same_board(first: Position, random: &mut Random) -> String {
    let last = random.variant(&[opponent(first.last), first.last]);
    format!("{first}{}", Position { last, ..first })
}

fn from_final(random: &mut Random, size: usize) -> String {
    let first = Position {
        board: boards::finished(random, size),
        last: random.pick(&boards::PLAYERS),
    };
    let last = opponent(first.last);
    let board = first
        .board
        .with(random.any(first.board.squares(EMPTY)), last);
    format!("{first}{}", Position { board, last })
}

fn backwards(random: &mut Random, size: usize) -> String {
    let attempt = attempts::played(random, size);
    format!("{}{}", after(&attempt), attempt.position)
}

fn main() -> std::process::ExitCode {
    random::generate(&[
        ("played", |random, size| {
            pair(attempts::played(random, size))
        }),
        ("six", |random, size| pair(attempts::six(random, size))),
        ("star", |random, size| pair(attempts::star(random, size))),
        ("mixed", |random, size| pair(attempts::mixed(random, size))),
        ("forced", |random, size| {
            pair(attempts::forced(random, size))
        }),
        ("after-pass", |random, size| {
            pair(attempts::after_pass(random, size))
        }),
        ("before-pass", |random, size| {
            pair(attempts::before_pass(random, size))
        }),
        ("wipe-out", |random, size| {
            pair(attempts::wipe_out(random, size))
        }),
        ("decoys", |random, size| {
            pair(attempts::decoys(random, size))
        }),
        ("occupied", |random, size| {
            pair(attempts::occupied(random, size))
        }),
        ("wrong-last", |random, size| {
            wrong_last(attempts::played(random, size))
        }),
        ("wrong-last-after-pass", |random, size| {
            wrong_last(attempts::after_pass(random, size))
        }),
        ("same-board", |random, size| {
            same_board(boards::played(random, size), random)
        }),
        ("pass-only", |random, size| {
            same_board(boards::passing(random, size), random)
        }),
        ("botched", botched),
        ("stray", stray),
        ("out-of-turn", out_of_turn),
        ("from-final", from_final),
        ("backwards", backwards),
    ])
}
