//! Compares tokens, but after an illegal move also accepts the input's own ninth line.
//! Arguments: INPUT OUTPUT ANSWER.

#[path = "../shared/reversi/mod.rs"]
mod reversi;

use reversi::lines::Lines;
use reversi::text::Attempt;
use std::process::ExitCode;

enum Failure {
    WrongAnswer(String),
    Jury(String),
}

/// The file's text without its byte order mark, with invalid UTF-8 replaced.
fn read(path: &str) -> Result<String, Failure> {
    let bytes = std::fs::read(path).map_err(|error| Failure::Jury(format!("{path}: {error}")))?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned())
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '\n', '\r', '\x0b', '\x0c'])
        .filter(|token| !token.is_empty())
}

fn describe(token: Option<&str>) -> String {
    match token {
        Some(token) if token.chars().count() > 20 => {
            format!("{:?}...", token.chars().take(20).collect::<String>())
        }
        Some(token) => format!("{token:?}"),
        None => "the end of the output".to_owned(),
    }
}

/// Says where `output` first differs from every right answer to `attempt`.
fn compare(attempt: &Attempt, output: &str) -> Result<(), String> {
    let (expected, other_player, legality) = match attempt.play() {
        Some(next) => (next, next.last, "legal"),
        None => (attempt.refused(), attempt.position.last, "illegal"),
    };
    let mismatch = |place: &str, wanted: &str, found| {
        let Attempt { square, mover, .. } = attempt;
        format!(
            "{place}: expected {wanted}, found {} ({square} is {legality} for player {mover})",
            describe(found)
        )
    };
    let mut output = tokens(output);
    for (index, row) in expected.board.to_string().lines().enumerate() {
        let found = output.next();
        if found != Some(row) {
            return Err(mismatch(
                &format!("line {} (row {})", index + 1, 8 - index),
                row,
                found,
            ));
        }
    }
    let mut players = vec![expected.last.to_string(), other_player.to_string()];
    players.dedup();
    let found = output.next();
    if !players.iter().any(|player| found == Some(player)) {
        return Err(mismatch("line 9", &players.join(" or "), found));
    }
    match output.next() {
        None => Ok(()),
        extra => Err(format!(
            "after line 9: expected nothing more, found {}",
            describe(extra)
        )),
    }
}

fn check(arguments: &[String]) -> Result<(), Failure> {
    let [input, output, answer, ..] = arguments else {
        return Err(Failure::Jury(
            "usage: checker INPUT OUTPUT ANSWER".to_owned(),
        ));
    };
    let input = tokens(&read(input)?).collect::<Vec<_>>().join("\n");
    let attempt = Attempt::read(&mut Lines::new(&input))
        .map_err(|cause| Failure::Jury(format!("bad input: {cause}")))?;
    compare(&attempt, &read(answer)?)
        .map_err(|cause| Failure::Jury(format!("the jury's answer is wrong: {cause}")))?;
    compare(&attempt, &read(output)?).map_err(Failure::WrongAnswer)
}

fn main() -> ExitCode {
    let (code, message) = match check(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::WrongAnswer(message)) => (1, message),
        Err(Failure::Jury(message)) => (3, message),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reversi::{Position, Square};

    const F4: Square = Square { column: 5, row: 3 };
    const A1: Square = Square { column: 0, row: 0 };

    /// The ninth lines that are accepted below the right board.
    fn accepted_players(position: Position, square: Square) -> Vec<u8> {
        let attempt = Attempt::new(position, square).unwrap();
        let board = attempt.play().unwrap_or(position).board;
        (0..=3)
            .filter(|&last| compare(&attempt, &Position { board, last }.to_string()).is_ok())
            .collect()
    }

    #[test]
    fn the_ninth_line_is_free_only_after_an_illegal_move() {
        assert_eq!(accepted_players(Position::start(), F4), [1]);
        assert_eq!(accepted_players(Position::start(), A1), [1, 2]);
    }

    #[test]
    fn a_player_who_is_passed_over_is_never_the_ninth_line() {
        let board = reversi::Board::default()
            .with([A1], 1)
            .with([Square { column: 1, ..A1 }], 2);
        assert_eq!(accepted_players(Position { board, last: 1 }, F4), [1]);
    }

    #[test]
    fn whitespace_is_free_but_every_token_counts() {
        let attempt = Attempt::new(Position::start(), F4).unwrap();
        let right = attempt.play().unwrap().to_string();
        assert_eq!(compare(&attempt, &right.replace('\n', " \t\r\n\n")), Ok(()));
        for wrong in [
            "",
            &right[..72],
            &right.repeat(2),
            &right.replace('\n', ""),
            "\0\u{fffd}",
        ] {
            assert!(compare(&attempt, wrong).is_err(), "{wrong:?}");
        }
    }
}
