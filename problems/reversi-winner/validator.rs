//! Accepts one board on which neither player can move.

#[path = "../shared/reversi/mod.rs"]
mod reversi;

fn main() -> std::process::ExitCode {
    reversi::lines::validate(|input| {
        let board = reversi::Board::read(input)?;
        for player in [1, 2] {
            if let Some(square) = board.legal_moves(player).next() {
                let line = 8 - square.row;
                return Err(format!(
                    "line {line}: the board is not final: player {player} can play {square}"
                ));
            }
        }
        Ok(())
    })
}
