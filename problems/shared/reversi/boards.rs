//! Random boards and positions, the rare kinds included.
//! A size is the number of discs outside the centre, as far as the kind allows.
#![allow(dead_code)] // Each generator uses only a part of this module.

use crate::random::Random;
use crate::reversi::{opponent, Board, Position, Square, DIRECTIONS, EMPTY};

pub const PLAYERS: [u8; 2] = [1, 2];

/// Discs anywhere, with no regard for how a game could get there.
pub fn scattered(random: &mut Random, size: usize) -> Board {
    let percent_of_first = random.between(20, 80);
    let mut squares = random.shuffled(Square::all());
    squares.sort_by_key(|square| !square.is_central());
    let mut board = Board::default();
    for square in squares.into_iter().take(4 + size.min(60)) {
        board[square] = if random.below(100) < percent_of_first {
            1
        } else {
            2
        };
    }
    board
}

pub fn scattered_position(random: &mut Random, size: usize) -> Position {
    Position {
        board: scattered(random, size),
        last: random.variant(&PLAYERS),
    }
}

/// The position after `size` random moves, or at the game's end if that comes first.
pub fn played(random: &mut Random, size: usize) -> Position {
    let mut position = Position::start();
    for _ in 0..size {
        match random.any(position.successors()) {
            Some((_, next)) => position = next,
            None => break,
        }
    }
    position
}

/// All discs are one player's.
pub fn one_colour(random: &mut Random, size: usize) -> Board {
    let (board, player) = (scattered(random, size), random.variant(&PLAYERS));
    board.with(board.squares(opponent(player)), player)
}

/// Hands `loser`'s discs to the opponent, one by one, until none of `players` can move.
fn block(mut board: Board, players: &[u8], loser: u8) -> Board {
    let culprit = |board: &Board, player: u8| {
        let square = board.legal_moves(player).next()?;
        let direction = DIRECTIONS
            .into_iter()
            .find(|&direction| board.enclosed(square.ray(direction), player) > 0)?;
        square.ray(direction).find(|&disc| board[disc] == loser)
    };
    while let Some(disc) = players.iter().find_map(|&player| culprit(&board, player)) {
        board[disc] = opponent(loser);
    }
    board
}

/// A final board on which both players have discs.
pub fn finished(random: &mut Random, size: usize) -> Board {
    random.search(|random| {
        let board = block(
            scattered(random, size.max(1)),
            &PLAYERS,
            random.pick(&PLAYERS),
        );
        PLAYERS
            .iter()
            .all(|&player| board.count(player) > 0)
            .then_some(board)
    })
}

/// A position in which the last player moves again, because the opponent cannot.
pub fn passing(random: &mut Random, size: usize) -> Position {
    let last = random.variant(&PLAYERS);
    random.search(|random| {
        let board = block(
            scattered(random, size.clamp(2, 59)),
            &[opponent(last)],
            opponent(last),
        );
        board.can_move(last).then_some(Position { board, last })
    })
}

/// A position in which both players can move, but the mover in only one way.
pub fn single_move(random: &mut Random, size: usize) -> Position {
    random.search(|random| {
        let Position { board, last } = passing(random, size.min(58));
        let board = board.with(random.any(Square::all()), opponent(last));
        let single = board.legal_moves(opponent(last)).count() == 1;
        (single && board.can_move(last)).then_some(Position { board, last })
    })
}

/// A position with very many legal moves, reached by `50 * size` steps of hill climbing.
pub fn many_moves(random: &mut Random, size: usize) -> Position {
    let Position { mut board, last } = Position {
        last: random.variant(&PLAYERS),
        ..Position::start()
    };
    let mut best = 0;
    for _ in 0..50 * size.min(60) {
        let changed = board.with(random.any(Square::all()), random.pick(&[EMPTY, 1, 2]));
        let moves = changed.legal_moves(opponent(last)).count();
        if moves >= best && changed.centre_is_filled() {
            (board, best) = (changed, moves);
        }
    }
    Position { board, last }
}
