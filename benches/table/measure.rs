//! Taking times in turns, so that a change in the machine's mood falls on all sides alike.

use std::fmt;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use crate::Result;

/// Does the work once, checks the outcome, and gives the seconds that the work alone took.
pub type Side<'a> = &'a dyn Fn() -> Result<f64>;

/// Seconds, one figure a round.
#[derive(Clone, Default)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn push(&mut self, seconds: f64) {
        self.0.push(seconds);
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        let place = share * (sorted.len() - 1) as f64;
        let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    }

    /// Round by round.
    pub fn less(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a - b).collect())
    }
}

/// The median, and half the distance between the quartiles.
impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let median = self.median();
        let spread = (self.quantile(0.75) - self.quantile(0.25)) / 2.0 / median.abs() * 100.0;
        match median {
            ..0.1 => write!(f, "{:.1} ms", median * 1e3),
            ..1.0 => write!(f, "{:.0} ms", median * 1e3),
            _ => write!(f, "{median:.2} s"),
        }?;
        write!(f, " ±{spread:.0}%")
    }
}

/// Runs each side once a round, and starts each round with another.
pub fn in_turns<const N: usize>(rounds: usize, sides: [Side; N]) -> Result<[Times; N]> {
    let mut times = std::array::from_fn(|_| Times::default());
    for round in 0..rounds {
        for side in (0..N).map(|turn| (round + turn) % N) {
            times[side].push(sides[side]()?);
        }
    }
    Ok(times)
}

/// [`in_turns`], after a round that is not counted and that fills the caches.
pub fn warm_in_turns<const N: usize>(rounds: usize, sides: [Side; N]) -> Result<[Times; N]> {
    in_turns(1, sides)?;
    in_turns(rounds, sides)
}

pub fn timed(work: impl FnOnce() -> Result) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64())
}

/// Runs a command to its end, and gives its seconds and what it printed.
pub fn output_of(command: &mut Command) -> Result<(f64, Output)> {
    let started = Instant::now();
    let output = command.stderr(Stdio::piped()).output();
    let output =
        output.map_err(|error| format!("can't run {:?}: {error}", command.get_program()))?;
    Ok((started.elapsed().as_secs_f64(), output))
}

/// The seconds of a command that must exit with `code`.
pub fn exits_with(code: i32, command: &mut Command) -> Result<f64> {
    let (seconds, output) = output_of(command)?;
    if output.status.code() != Some(code) {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{:?}: {}: {said}", command.get_program(), output.status).into());
    }
    Ok(seconds)
}
