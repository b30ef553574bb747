//! How squares, boards and positions are written, and the `main` of a solution.

use super::lines::{self, Lines};
use super::{Board, Position, Square};
use std::fmt::{self, Display, Formatter};
use std::fs;
use std::process::ExitCode;

impl Square {
    pub fn read(input: &mut Lines) -> Result<Square, String> {
        input.read("a move from A1 to H8", |line| match *line.as_bytes() {
            [column @ b'A'..=b'H', row @ b'1'..=b'8'] => Some(Square {
                column: (column - b'A') as i8,
                row: (row - b'1') as i8,
            }),
            _ => None,
        })
    }
}

impl Board {
    pub fn read(input: &mut Lines) -> Result<Board, String> {
        let mut board = Board::default();
        for row in (0..8).rev() {
            board.0[row] = input.read("8 digits, each 0, 1 or 2", |line| {
                let digits = <[u8; 8]>::try_from(line.as_bytes()).ok()?;
                let valid = digits.iter().all(|digit| b"012".contains(digit));
                valid.then(|| digits.map(|digit| digit - b'0'))
            })?;
            if matches!(row, 3..=4) && board.0[row][3..=4].contains(&super::EMPTY) {
                return Err(input.error("a centre square is empty"));
            }
        }
        Ok(board)
    }
}

impl Position {
    pub fn read(input: &mut Lines) -> Result<Position, String> {
        Ok(Position {
            board: Board::read(input)?,
            last: input.number(1..=2)? as u8,
        })
    }
}

/// A move that the mover tries, legal or not.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub position: Position,
    pub mover: u8,
    pub square: Square,
}

impl Attempt {
    /// There is none in a final position.
    pub fn new(position: Position, square: Square) -> Option<Attempt> {
        position.mover().map(|mover| Attempt {
            position,
            mover,
            square,
        })
    }

    pub fn read(input: &mut Lines) -> Result<Attempt, String> {
        let (position, square) = (Position::read(input)?, Square::read(input)?);
        Attempt::new(position, square)
            .ok_or_else(|| input.error("a move is given, but the position is final"))
    }

    /// The position after the move, if it is legal.
    pub fn play(&self) -> Option<Position> {
        self.position.board.play(self.square, self.mover)
    }

    /// The answer to an illegal move: the same board, and the player who tried.
    pub fn refused(&self) -> Position {
        Position {
            board: self.position.board,
            last: self.mover,
        }
    }
}

impl Display for Square {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{}{}",
            (b'A' + self.column as u8) as char,
            self.row + 1
        )
    }
}

impl Display for Board {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for row in self.0.iter().rev() {
            row.iter()
                .try_for_each(|content| write!(out, "{content}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

impl Display for Position {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}{}", self.board, self.last)
    }
}

impl Display for Attempt {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}{}", self.position, self.square)
    }
}

/// The winner, 0 for a draw, and both scores.
pub fn result_line(first: usize, second: usize) -> String {
    let winner = u8::from(first > second) + 2 * u8::from(second > first);
    format!("{winner} {first} {second}\n")
}

/// A move, or 0 for none.
pub fn move_line(square: Option<Square>) -> String {
    square.map_or("0\n".to_owned(), |square| format!("{square}\n"))
}

/// The mover, the number of moves and the moves; or 0 if there is no mover.
pub fn move_list<M: IntoIterator<Item = Square>>(
    mover: Option<u8>,
    moves_of: impl FnOnce(u8) -> M,
) -> String {
    let Some(mover) = mover else {
        return "0\n".to_owned();
    };
    let names: Vec<String> = moves_of(mover)
        .into_iter()
        .map(|square| square.to_string())
        .collect();
    format!("{mover}\n{}\n{}\n", names.len(), names.join(" "))
}

/// Writes to `OUTPUT.txt` what `answer` makes of `INPUT.txt`.
pub fn solve<T: Display>(answer: impl FnOnce(&mut Lines) -> Result<T, String>) -> ExitCode {
    let run = || {
        let text =
            fs::read_to_string("INPUT.txt").map_err(|error| format!("INPUT.txt: {error}"))?;
        let output = answer(&mut Lines::new(&text))?.to_string();
        fs::write("OUTPUT.txt", output).map_err(|error| format!("OUTPUT.txt: {error}"))
    };
    lines::exit_code(run())
}
