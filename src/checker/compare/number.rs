//! When two differently written tokens are the same number.

use crate::model::Tolerance;

#[derive(Clone, Copy)]
pub enum Numbers {
    AsText,
    /// Integers of the answer exactly, and the rest within the tolerance as written in decimal.
    Float(Tolerance),
    /// All within the tolerance, as binary floating point computes it.
    Kattis(Tolerance),
}

impl Numbers {
    #[inline]
    pub fn accept(self, expected: &[u8], got: &[u8]) -> bool {
        let (Self::Float(tolerance) | Self::Kattis(tolerance)) = self else {
            return false;
        };
        let (Some(right), Some(given)) = (parse(expected), parse(got)) else {
            return false;
        };
        let relative = tolerance.relative.unwrap_or(0.0) * right.abs();
        let allowed = tolerance.absolute.unwrap_or(0.0).max(relative);
        let error = (given - right).abs();
        match self {
            Self::Float(_) if is_integer(expected) => right == given && same_digits(expected, got),
            // The slack is what rounding the three decimals to binary can have cost.
            Self::Float(_) => {
                error <= allowed + f64::EPSILON * right.abs().max(given.abs())
                    || error <= allowed * (1.0 + 4.0 * f64::EPSILON)
            }
            _ => error <= allowed,
        }
    }
}

/// A finite decimal number.
#[inline]
pub fn parse(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

pub fn is_integer(number: &[u8]) -> bool {
    let plain = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'+' | b'-');
    number.iter().all(plain)
}

/// Of two numbers that round to one float, whether they are the same: only their digits can still differ.
fn same_digits(a: &[u8], b: &[u8]) -> bool {
    fn digits(number: &[u8]) -> impl Iterator<Item = u8> {
        let mantissa = number.iter().take_while(|b| !matches!(b, b'e' | b'E'));
        let digits = mantissa.copied().filter(u8::is_ascii_digit);
        digits.skip_while(|digit| *digit == b'0')
    }
    let (mut a, mut b) = (digits(a), digits(b));
    loop {
        match (a.next(), b.next()) {
            (None, None) => return true,
            (a, b) if a.unwrap_or(b'0') != b.unwrap_or(b'0') => return false,
            _ => {}
        }
    }
}
