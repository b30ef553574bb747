//! Reads a test on stdin. Exit code 0 says that it is valid; an error says why not.

fn main() -> Result<(), &'static str> {
    let text = std::io::read_to_string(std::io::stdin()).or(Err("this is not text"))?;
    match text.trim().parse::<u32>() {
        Ok(hidden @ 1..=1_000_000) if text == format!("{hidden}\n") => Ok(()),
        _ => Err("expected one line, with a number from 1 to 1000000"),
    }
}
