//! Keeps no board: compares each line with all the lines before it.

fn is_error(entry: &[u8], earlier: &[Vec<u8>]) -> bool {
    let &[letter, column, row] = entry else {
        return !entry.is_empty();
    };
    let allowed = match letter.to_ascii_lowercase() {
        b'k' | b'q' => 1,
        b'r' | b'b' | b'n' => 2,
        b'p' => 8,
        _ => 0,
    };
    !b"abcdefgh".contains(&column)
        || !b"12345678".contains(&row)
        || earlier.iter().any(|other| other.ends_with(&[column, row]))
        || earlier
            .iter()
            .filter(|other| other.starts_with(&[letter]))
            .count()
            >= allowed
}

fn main() -> std::io::Result<()> {
    let mut entries: Vec<Vec<u8>> = Vec::new();
    for line in std::io::stdin().lines() {
        entries.push(line?.bytes().filter(|&byte| byte != b' ').collect());
    }
    let first =
        (1..=entries.len()).find(|&number| is_error(&entries[number - 1], &entries[..number - 1]));
    print!("{}", first.unwrap_or(0));
    Ok(())
}
