//! Reads the first run's input on stdin. Exit code 0 says that it is valid; an error says why not.

fn is_number(line: &str, most: usize) -> bool {
    matches!(line.parse(), Ok(value) if (1..=most).contains(&value) && line == value.to_string())
}

fn main() -> Result<(), String> {
    let text = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let ["encode", count, ref cases @ ..] = text.lines().collect::<Vec<_>>()[..] else {
        return Err("expected `encode` and a count".into());
    };
    if !is_number(count, 100) || count != cases.len().to_string() {
        return Err("line 2 must be the number of cases, from 1 to 100".into());
    }
    match cases.iter().find(|case| !is_number(case, 1_000_000)) {
        Some(case) => Err(format!("`{case}` is no number from 1 to 1000000")),
        None => Ok(()),
    }
}
