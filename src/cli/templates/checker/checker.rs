//! `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts, 1 rejects, and 3 blames the jury.
//! What it writes to stderr is the reason. OUTPUT is the contestant's, and may hold any bytes.

use std::process::exit;

fn read(place: usize) -> String {
    let path = std::env::args().nth(place).expect("three file names");
    String::from_utf8_lossy(&std::fs::read(path).expect("a readable file")).into_owned()
}

/// The number at the position that `text` names.
fn chosen(text: &str, numbers: &[i64]) -> Option<i64> {
    let position: usize = text.trim().parse().ok()?;
    numbers.get(position.checked_sub(1)?).copied()
}

fn main() {
    let input = read(1);
    let tokens = input.split_whitespace().skip(1);
    let numbers: Vec<i64> = tokens.map(|token| token.parse().unwrap()).collect();
    let (code, reason) = match (chosen(&read(2), &numbers), chosen(&read(3), &numbers)) {
        (_, None) => (3, "the answer is not a position".into()),
        (None, _) => (1, format!("expected a position, 1 to {}", numbers.len())),
        (Some(got), Some(best)) if got < best => (1, format!("chose {got}, but {best} is larger")),
        (Some(got), Some(best)) if got > best => (3, format!("{got} beats the answer's {best}")),
        _ => (0, "ok".into()),
    };
    eprintln!("{reason}");
    exit(code);
}
