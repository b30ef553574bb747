//! Accepts the input of the first run; the judge makes the second run's input itself.

#[path = "../shared/lines.rs"]
mod lines;

fn main() -> std::process::ExitCode {
    lines::validate(|input| {
        input.read("the word encode", |line| (line == "encode").then_some(()))?;
        for _ in 0..input.number(1..=32)? {
            input.number(1..=960)?;
        }
        Ok(())
    })
}
