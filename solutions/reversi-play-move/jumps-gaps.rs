//! Wrong: a line goes on across empty squares.

#[path = "../../problems/shared/reversi/mod.rs"]
mod reversi;

use reversi::text::{solve, Attempt};

fn main() -> std::process::ExitCode {
    solve(|input| {
        let Attempt {
            position: reversi::Position { board, .. },
            mover,
            square,
        } = Attempt::read(input)?;
        let discs = |direction| {
            square
                .ray(direction)
                .filter(|&disc| board[disc] != reversi::EMPTY)
        };
        let line = |direction| discs(direction).take(board.enclosed(discs(direction), mover));
        let mut changed: Vec<_> = reversi::DIRECTIONS.into_iter().flat_map(line).collect();
        if changed.is_empty() || board[square] != reversi::EMPTY {
            changed.clear();
        } else {
            changed.push(square);
        }
        Ok(format!("{}{mover}", board.with(changed, mover)))
    })
}
