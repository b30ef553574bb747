//! Exact points: nine shares of 100/9 make 100.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul};
use std::str::FromStr;

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A fraction. It is serialised as text, such as `100/9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(Ratio<i128>);

/// Decimal places that are kept of a written number, and of a result too large to be exact.
const PLACES: usize = 12;
const LARGEST: f64 = 1e24;

impl Points {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(value: i64) -> Self {
        Self(Ratio::new_raw(value as i128, 1))
    }

    /// The decimal that `value` prints as, so that 0.1 is one tenth.
    pub fn from_f64(value: f64) -> Option<Self> {
        if value.is_nan() || value.abs() > LARGEST {
            return None;
        }
        let shortest = value.to_string();
        let text = match shortest.split_once('.') {
            Some((_, decimals)) if decimals.len() > PLACES => format!("{value:.PLACES$}"),
            _ => shortest,
        };
        let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
        let digits = format!("{whole}{decimals}").parse().ok()?;
        Some(Self(Ratio::new(digits, 10i128.pow(decimals.len() as u32))))
    }

    pub fn to_f64(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }

    /// `self / whole`, or zero if `whole` is.
    pub fn share_of(self, whole: Self) -> Self {
        if whole == Self::ZERO {
            return Self::ZERO;
        }
        Self::exact_or(self.0.checked_div(&whole.0), self.to_f64() / whole.to_f64())
    }

    /// One of `parts` equal shares.
    pub fn split(self, parts: usize) -> Self {
        self.share_of(Self(Ratio::from_integer(parts as i128)))
    }

    /// By more than rounding: authors write 33.33 for a third of 100.
    pub fn clearly_exceeds(self, other: Self) -> bool {
        self > other && self > other + Self::ONE.split(200)
    }

    fn exact_or(exact: Option<Ratio<i128>>, nearly: f64) -> Self {
        let rounded = || Self::from_f64(nearly.clamp(-LARGEST, LARGEST));
        exact.map(Self).or_else(rounded).unwrap_or_default()
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::exact_or(self.0.checked_add(&other.0), self.to_f64() + other.to_f64())
    }
}

impl Mul for Points {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::exact_or(self.0.checked_mul(&other.0), self.to_f64() * other.to_f64())
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Add::add)
    }
}

/// Reads `12`, `2.5`, `1e2` or `100/9`.
impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| match text.trim().parse::<i128>() {
            Ok(whole) if whole != i128::MIN => Some(Self(Ratio::from_integer(whole))),
            _ => Self::from_f64(text.trim().parse().ok()?),
        };
        let points = match text.split_once('/') {
            None => number(text),
            Some((top, bottom)) => number(top)
                .zip(number(bottom).filter(|bottom| *bottom > Self::ZERO))
                .map(|(top, bottom)| top.share_of(bottom)),
        };
        points.ok_or_else(|| format!("`{text}` is not a number of points, like 12.5 or 100/9"))
    }
}

/// For people: at most two decimals.
impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{:.2}", self.to_f64());
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(text: &str) -> Points {
        text.parse().unwrap()
    }

    #[test]
    fn sums_are_exact() {
        assert_eq!(
            [points("100/9"); 9].into_iter().sum::<Points>(),
            points("100")
        );
        assert_eq!(points("0.1") + points("0.2"), points("0.3"));
        assert_eq!(points("-0.5") * points("1e2"), Points::whole(-50));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "nan", "inf", "1/0", "1e300", "ten"] {
            assert!(text.parse::<Points>().is_err(), "{text}");
        }
    }

    #[test]
    fn overflow_rounds() {
        let sum: Points = (1..200).map(|parts| Points::ONE.split(parts)).sum();
        let expected: f64 = (1..200).map(|parts| 1.0 / f64::from(parts)).sum();
        assert!((sum.to_f64() - expected).abs() < 1e-9);
    }

    #[test]
    fn shown_briefly() {
        let shown = ["100", "0", "12.5", "100/9"].map(|text| points(text).to_string());
        assert_eq!(shown, ["100", "0", "12.5", "11.11"]);
    }
}
