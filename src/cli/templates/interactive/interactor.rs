//! `interactor INPUT OUTPUT`. Its stdin is what the solution prints, and its stdout is what the
//! solution reads. Exit code 0 accepts and 1 rejects; what it writes to stderr is the reason.

use std::cmp::Ordering;
use std::io::Write;

const MOST_GUESSES: usize = 20;

fn play(hidden: i64) -> Result<(), String> {
    let mut lines = std::io::stdin().lines();
    for turn in 1..=MOST_GUESSES {
        let line = lines.next().and_then(Result::ok);
        let guess = line.and_then(|line| line.trim().parse::<i64>().ok());
        let order = hidden.cmp(&guess.ok_or(format!("expected a number as guess {turn}"))?);
        let reply = match order {
            Ordering::Greater => "higher",
            Ordering::Less => "lower",
            Ordering::Equal => "correct",
        };
        // The solution may have gone already, and that must not crash the jury.
        let _ = writeln!(std::io::stdout(), "{reply}");
        if order == Ordering::Equal {
            return Ok(());
        }
    }
    Err(format!("not found in {MOST_GUESSES} guesses"))
}

fn main() {
    let path = std::env::args().nth(1).expect("the test's file name");
    let test = std::fs::read_to_string(path).expect("a readable test");
    if let Err(reason) = play(test.trim().parse().expect("a valid test")) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
