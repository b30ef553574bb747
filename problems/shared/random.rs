//! Seeded randomness that is the same on every platform, and the `main` of a generator.
#![allow(dead_code)] // Each generator uses only a part of this module.

use std::process::ExitCode;

/// A kind of input: its name, and how to make one of a given size.
pub type Mode = (&'static str, fn(&mut Random, usize) -> String);

pub struct Random {
    state: u64,
    variant: Option<usize>,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Random {
            state: seed,
            variant: None,
        }
    }

    /// A number in `0..bound`, by SplitMix64.
    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A random item, unless there is none.
    pub fn any<T: Copy>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| self.pick(&items))
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    /// The item that the VARIANT argument names, counting from 1 and going round, or else a random one.
    /// It lets a series of stored tests take every item in turn.
    pub fn variant<T: Copy>(&mut self, items: &[T]) -> T {
        match self.variant {
            Some(number) => items[number.saturating_sub(1) % items.len()],
            None => self.pick(items),
        }
    }

    /// Repeats `attempt` until it succeeds.
    pub fn search<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> T {
        loop {
            if let Some(found) = attempt(self) {
                return found;
            }
        }
    }
}

/// Prints the input that the arguments `MODE SEED SIZE [VARIANT]` ask for.
/// The mode `any` stands for a random one of `modes`.
pub fn generate(modes: &[Mode]) -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match input_for(&arguments, modes) {
        Some(input) => {
            print!("{input}");
            ExitCode::SUCCESS
        }
        None => {
            let names: Vec<&str> = modes.iter().map(|mode| mode.0).collect();
            eprintln!("usage: generator MODE SEED SIZE [VARIANT]");
            eprintln!("modes: any, {}", names.join(", "));
            ExitCode::FAILURE
        }
    }
}

fn input_for(arguments: &[String], modes: &[Mode]) -> Option<String> {
    let (name, seed, size, variant) = match arguments {
        [name, seed, size] => (name, seed, size, None),
        [name, seed, size, variant] => (name, seed, size, Some(variant.parse().ok()?)),
        _ => return None,
    };
    let mut random = Random {
        state: seed.parse().ok()?,
        variant,
    };
    let (_, make) = match name.as_str() {
        "any" => random.pick(modes),
        name => *modes.iter().find(|mode| mode.0 == name)?,
    };
    Some(make(&mut random, size.parse().ok()?))
}
