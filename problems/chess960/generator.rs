//! Inputs of the first run. The size is T.

#[path = "../shared/random.rs"]
mod random;

use random::Random;

const POSITIONS: usize = 960;

fn cases(size: usize) -> usize {
    size.clamp(1, 32)
}

fn input(numbers: &[usize]) -> String {
    let lines: Vec<String> = numbers.iter().map(usize::to_string).collect();
    format!("encode\n{}\n{}\n", numbers.len(), lines.join("\n"))
}

/// Different numbers. With one seed, the variants share out all 960 among them.
fn distinct(random: &mut Random, size: usize) -> String {
    let numbers = random.shuffled(1..=POSITIONS);
    input(random.variant(&numbers.chunks_exact(cases(size)).collect::<Vec<_>>()))
}

/// Numbers drawn from so few that some must repeat.
fn repeats(random: &mut Random, size: usize) -> String {
    let numbers = random.shuffled(1..=POSITIONS);
    let pool = &numbers[..random.variant(&[1, 2, cases(size).div_ceil(2)])];
    input(
        &(0..cases(size))
            .map(|_| random.pick(pool))
            .collect::<Vec<_>>(),
    )
}

/// The lowest numbers going up, or the highest going down.
fn ends(random: &mut Random, size: usize) -> String {
    let descending = random.variant(&[false, true]);
    let number = |step| {
        if descending {
            POSITIONS - step
        } else {
            step + 1
        }
    };
    input(&(0..cases(size)).map(number).collect::<Vec<_>>())
}

fn main() -> std::process::ExitCode {
    random::generate(&[("distinct", distinct), ("repeats", repeats), ("ends", ends)])
}
