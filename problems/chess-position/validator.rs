//! Accepts up to 1,000 lines of up to 255 printable ASCII characters or tabs.

#[path = "../shared/lines.rs"]
mod lines;

fn fault(number: usize, line: &str) -> Option<String> {
    if number > 1000 {
        return Some("there are more than 1000 lines".to_owned());
    }
    if let Some(symbol) = line
        .chars()
        .find(|symbol| !matches!(symbol, ' '..='~' | '\t'))
    {
        return Some(format!("{symbol:?} is neither printable ASCII nor a tab"));
    }
    (line.len() > 255).then(|| format!("{} characters, but at most 255 are allowed", line.len()))
}

fn main() -> std::process::ExitCode {
    lines::validate(|input| {
        let cause = (1..)
            .zip(input.by_ref())
            .find_map(|(number, line)| fault(number, line));
        cause.map_or(Ok(()), |cause| Err(input.error(cause)))
    })
}
