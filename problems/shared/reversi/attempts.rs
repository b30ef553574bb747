//! Random moves, legal and illegal, on boards that are built around them.
#![allow(dead_code)] // Each generator uses only a part of this module.

use crate::boards::{self, PLAYERS};
use crate::random::Random;
use crate::reversi::text::Attempt;
use crate::reversi::{opponent, Direction, Position, Square, DIRECTIONS, EMPTY};

/// Lines that flip nothing, but nearly do. They are read away from the move:
/// `o` is the mover's disc, `x` the opponent's, `.` an empty square.
const DECOYS: [&str; 10] = [
    "xxxxxxx", "xxxxxxx", "xxxxxxx", "x.o", "xx.o", "x.xo", ".xo", "oxo", "ooxo", "x.",
];

/// What may stand behind the disc that closes a line.
const TAILS: [&str; 4] = ["", "o", "xo", "xxo"];

/// A move on `square` that flips `length(direction)` discs each way, with decoys where that is 0.
fn build(
    random: &mut Random,
    size: usize,
    square: Square,
    mut length: impl FnMut(&mut Random, Direction) -> usize,
) -> Option<Attempt> {
    let mover = random.pick(&PLAYERS);
    let mut board = boards::scattered(random, size).with([square], EMPTY);
    for direction in DIRECTIONS {
        let pattern = match length(random, direction) {
            0 => random.pick(&DECOYS).to_owned(),
            length => format!("{}o{}", "x".repeat(length), random.pick(&TAILS)),
        };
        for (target, symbol) in square.ray(direction).zip(pattern.chars()) {
            board[target] = match symbol {
                'o' => mover,
                'x' => opponent(mover),
                _ => EMPTY,
            };
        }
    }
    let position = Position {
        board,
        last: opponent(mover),
    };
    (board.centre_is_filled() && board.can_move(mover)).then_some(Attempt {
        position,
        mover,
        square,
    })
}

/// A random number of discs that can be flipped that way; 0 if the edge is too near.
fn any_length(random: &mut Random, square: Square, direction: Direction) -> usize {
    random.any(1..square.ray(direction).count()).unwrap_or(0)
}

fn open_directions(square: Square) -> usize {
    DIRECTIONS
        .into_iter()
        .filter(|&direction| square.ray(direction).count() >= 2)
        .count()
}

/// A legal move that flips at least `shortest` discs, all in one direction.
fn one_line(random: &mut Random, size: usize, shortest: usize) -> Attempt {
    let chosen = random.variant(&DIRECTIONS);
    random.search(|random| {
        let square = random.any(Square::all())?;
        let length = random.any(shortest..square.ray(chosen).count())?;
        build(random, size, square, |_, direction| {
            if direction == chosen {
                length
            } else {
                0
            }
        })
    })
}

pub fn single(random: &mut Random, size: usize) -> Attempt {
    one_line(random, size, 1)
}

/// Flips a line of six, the longest there is.
pub fn six(random: &mut Random, size: usize) -> Attempt {
    one_line(random, size, 6)
}

/// Flips in all eight directions.
pub fn star(random: &mut Random, size: usize) -> Attempt {
    random.search(|random| {
        let square = random.any(Square::all().filter(|&square| open_directions(square) == 8))?;
        build(random, size, square, |random, direction| {
            any_length(random, square, direction)
        })
    })
}

/// Flips in two directions or more, and has decoys in the others.
pub fn mixed(random: &mut Random, size: usize) -> Attempt {
    random.search(|random| {
        let square = random.any(Square::all())?;
        let attempt = build(random, size, square, |random, direction| {
            random.below(2) * any_length(random, square, direction)
        })?;
        let flips = |direction: &Direction| {
            attempt
                .position
                .board
                .enclosed(square.ray(*direction), attempt.mover)
                > 0
        };
        (DIRECTIONS.into_iter().filter(flips).count() >= 2).then_some(attempt)
    })
}

/// An illegal move on an empty square, with a decoy in every direction.
pub fn decoys(random: &mut Random, size: usize) -> Attempt {
    random.search(|random| {
        let square = random.any(Square::all())?;
        build(random, size, square, |_, _| 0)
    })
}

/// A move that would be legal if its square were empty.
pub fn occupied(random: &mut Random, size: usize) -> Attempt {
    let own_disc = random.variant(&[true, false]);
    random.search(|random| {
        let Attempt {
            mut position,
            mover,
            square,
        } = mixed(random, size);
        position.board[square] = if own_disc { mover } else { opponent(mover) };
        Attempt::new(position, square).filter(|attempt| attempt.mover == mover)
    })
}

/// A move that is legal only for the player whose turn it is not.
pub fn out_of_turn(random: &mut Random, size: usize) -> Attempt {
    random.search(|random| {
        let position = boards::scattered_position(random, size.min(56));
        let square = random.any(position.board.legal_moves(position.last))?;
        Attempt::new(position, square).filter(|attempt| attempt.play().is_none())
    })
}

/// A move on an empty square that flips nothing, by a player who moves twice in a row.
pub fn illegal_after_pass(random: &mut Random, size: usize) -> Attempt {
    random.search(|random| {
        let position = boards::passing(random, size.min(57));
        let square = random.any(position.board.squares(EMPTY))?;
        Attempt::new(position, square).filter(|attempt| attempt.play().is_none())
    })
}

/// A legal move in a position from `make`, with an outcome that `wanted` accepts.
fn legal(
    random: &mut Random,
    make: impl Fn(&mut Random) -> Position,
    wanted: impl Fn(&Position) -> bool,
) -> Attempt {
    random.search(|random| {
        let position = make(random);
        let (square, _) = random.any(position.successors().filter(|(_, next)| wanted(next)))?;
        Attempt::new(position, square)
    })
}

pub fn played(random: &mut Random, size: usize) -> Attempt {
    legal(
        random,
        |random| boards::played(random, size.min(59)),
        |_| true,
    )
}

pub fn after_pass(random: &mut Random, size: usize) -> Attempt {
    legal(random, |random| boards::passing(random, size), |_| true)
}

/// The mover's only legal move.
pub fn forced(random: &mut Random, size: usize) -> Attempt {
    legal(random, |random| boards::single_move(random, size), |_| true)
}

/// A move after which the same player moves again.
pub fn before_pass(random: &mut Random, size: usize) -> Attempt {
    let make = |random: &mut Random| boards::scattered_position(random, size.clamp(54, 58));
    legal(random, make, |next| next.mover() == Some(next.last))
}

/// A move that takes the opponent's last discs.
pub fn wipe_out(random: &mut Random, size: usize) -> Attempt {
    let mut attempt = mixed(random, size);
    let (board, mover) = (attempt.position.board, attempt.mover);
    let flips = board.flips(attempt.square, mover);
    attempt.position.board = board
        .with(board.squares(opponent(mover)), mover)
        .with(flips, opponent(mover));
    attempt
}
