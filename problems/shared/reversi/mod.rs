//! The rules of Reversi.
#![allow(dead_code)] // Each program uses only a part of this module.

#[path = "../lines.rs"]
pub mod lines;
pub mod text;

use std::ops::{Index, IndexMut};

/// A square holds this, or the number of a player: 1 or 2.
pub const EMPTY: u8 = 0;

/// A step in columns and in rows.
pub type Direction = (i8, i8);

/// The four straight directions, then the four diagonal ones.
pub const DIRECTIONS: [Direction; 8] = [
    (0, 1),
    (1, 0),
    (0, -1),
    (-1, 0),
    (1, 1),
    (1, -1),
    (-1, -1),
    (-1, 1),
];

pub fn opponent(player: u8) -> u8 {
    3 - player
}

/// Both coordinates are in `0..8`, and A1 is (0, 0).
#[derive(Clone, Copy, PartialEq)]
pub struct Square {
    pub column: i8,
    pub row: i8,
}

impl Square {
    /// By column, then by row.
    pub fn all() -> impl Iterator<Item = Square> {
        (0..64).map(|index| Square {
            column: index / 8,
            row: index % 8,
        })
    }

    pub fn is_central(self) -> bool {
        matches!((self.column, self.row), (3..=4, 3..=4))
    }

    /// The squares from this one's neighbour up to the edge.
    pub fn ray(self, (right, up): Direction) -> impl Iterator<Item = Square> {
        (1..8)
            .map(move |steps| Square {
                column: self.column + steps * right,
                row: self.row + steps * up,
            })
            .take_while(|square| matches!((square.column, square.row), (0..=7, 0..=7)))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Board([[u8; 8]; 8]);

impl Index<Square> for Board {
    type Output = u8;

    fn index(&self, square: Square) -> &u8 {
        &self.0[square.row as usize][square.column as usize]
    }
}

impl IndexMut<Square> for Board {
    fn index_mut(&mut self, square: Square) -> &mut u8 {
        &mut self.0[square.row as usize][square.column as usize]
    }
}

impl Board {
    /// The squares that hold `content`.
    pub fn squares(&self, content: u8) -> impl Iterator<Item = Square> + '_ {
        Square::all().filter(move |&square| self[square] == content)
    }

    pub fn count(&self, content: u8) -> usize {
        self.squares(content).count()
    }

    pub fn centre_is_filled(&self) -> bool {
        !self.squares(EMPTY).any(Square::is_central)
    }

    /// How many discs at the start of `line` belong to the opponent and are closed off by one of `player`'s.
    pub fn enclosed(&self, line: impl Iterator<Item = Square>, player: u8) -> usize {
        match line
            .enumerate()
            .find(|&(_, square)| self[square] != opponent(player))
        {
            Some((length, end)) if self[end] == player => length,
            _ => 0,
        }
    }

    /// The discs that a disc of `player` on `square` would flip in one direction.
    pub fn flips_along(
        &self,
        square: Square,
        direction: Direction,
        player: u8,
    ) -> impl Iterator<Item = Square> {
        square
            .ray(direction)
            .take(self.enclosed(square.ray(direction), player))
    }

    /// The discs that a disc of `player` on `square` would flip, whatever stands there now.
    pub fn flips(&self, square: Square, player: u8) -> impl Iterator<Item = Square> + '_ {
        DIRECTIONS
            .into_iter()
            .flat_map(move |direction| self.flips_along(square, direction, player))
    }

    pub fn is_legal(&self, square: Square, player: u8) -> bool {
        self[square] == EMPTY && self.flips(square, player).next().is_some()
    }

    /// By column, then by row.
    pub fn legal_moves(&self, player: u8) -> impl Iterator<Item = Square> + '_ {
        Square::all().filter(move |&square| self.is_legal(square, player))
    }

    pub fn can_move(&self, player: u8) -> bool {
        self.legal_moves(player).next().is_some()
    }

    /// A copy with `content` on each of `squares`.
    pub fn with(mut self, squares: impl IntoIterator<Item = Square>, content: u8) -> Board {
        for square in squares {
            self[square] = content;
        }
        self
    }

    /// The position after `player` puts a disc on `square`, legal or not, and flips what it encloses.
    pub fn force(&self, square: Square, player: u8) -> Position {
        Position {
            board: self.with(self.flips(square, player).chain([square]), player),
            last: player,
        }
    }

    /// The position after the move, if it is legal.
    pub fn play(&self, square: Square, player: u8) -> Option<Position> {
        self.is_legal(square, player)
            .then(|| self.force(square, player))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub board: Board,
    /// The player who moved last.
    pub last: u8,
}

impl Position {
    pub fn start() -> Position {
        let mut board = Board::default();
        for square in Square::all().filter(|square| square.is_central()) {
            board[square] = if square.column == square.row { 1 } else { 2 };
        }
        Position { board, last: 2 }
    }

    /// Who moves next; nobody if the position is final.
    pub fn mover(&self) -> Option<u8> {
        [opponent(self.last), self.last]
            .into_iter()
            .find(|&player| self.board.can_move(player))
    }

    /// Each legal move of the mover, with the position after it.
    pub fn successors(&self) -> impl Iterator<Item = (Square, Position)> + '_ {
        self.mover().into_iter().flat_map(move |mover| {
            self.board
                .legal_moves(mover)
                .map(move |square| (square, self.board.force(square, mover)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sequences(position: Position, depth: usize) -> usize {
        match depth {
            0 => 1,
            _ => position
                .successors()
                .map(|(_, next)| sequences(next, depth - 1))
                .sum(),
        }
    }

    #[test]
    fn move_sequences_from_the_start_match_the_known_counts() {
        let counts: Vec<usize> = (1..=8)
            .map(|depth| sequences(Position::start(), depth))
            .collect();
        assert_eq!(counts, [4, 12, 56, 244, 1396, 8200, 55092, 390216]);
    }

    #[test]
    fn a_player_with_no_move_is_passed_over_until_neither_has_one() {
        let [a1, b1, c1] = [0, 1, 2].map(|column| Square { column, row: 0 });
        let board = Board::default().with([a1], 1).with([b1], 2);
        assert_eq!(Position { board, last: 1 }.mover(), Some(1));
        assert_eq!(board.force(c1, 1).mover(), None);
    }
}
