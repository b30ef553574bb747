//! Times and sizes as people type and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// Reads `2s`, `2 s`, `2000ms` or `1,5 sec`. A bare number is seconds.
pub fn parse_time(typed: &str) -> Result<Duration, String> {
    let malformed = || format!("`{typed}` is not a time; write it like `2s` or `500ms`");
    let (number, unit) = split(typed).ok_or_else(malformed)?;
    let seconds = match unit.as_str() {
        "" if number >= 100.0 => {
            return Err(format!(
                "`{typed}` could be seconds or milliseconds; write `{number}s` or `{number}ms`"
            ));
        }
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "с" | "сек" => number,
        "ms" | "msec" | "millisecond" | "milliseconds" | "мс" => number / 1000.0,
        "m" | "min" | "minute" | "minutes" | "мин" => number * 60.0,
        _ => return Err(malformed()),
    };
    if !(0.001..=3600.0).contains(&seconds) {
        return Err(format!("`{typed}` is out of range: from 1ms to 60min"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Reads `256MiB`, `256MB` or `256m`, all 2^20 bytes a unit, as contests mean them. A bare number is MiB.
pub fn parse_size(typed: &str) -> Result<u64, String> {
    let malformed = || format!("`{typed}` is not a size; write it like `256MiB` or `64KiB`");
    let (number, unit) = split(typed).ok_or_else(malformed)?;
    let unit = match unit.as_str() {
        "" if number > 16384.0 => {
            return Err(format!(
                "`{typed}` needs a unit; write `{number}KiB` or `{number}B`"
            ));
        }
        "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "ki" | "kib" | "kilobytes" | "кб" => KIB,
        "" | "m" | "mb" | "mi" | "mib" | "megabyte" | "megabytes" | "мб" => MIB,
        "g" | "gb" | "gi" | "gib" | "gigabyte" | "gigabytes" | "гб" => GIB,
        _ => return Err(malformed()),
    };
    let bytes = number * unit as f64;
    if !(1.0..=(1024 * GIB) as f64).contains(&bytes) {
        return Err(format!("`{typed}` is out of range: from 1B to 1024GiB"));
    }
    Ok(bytes.round() as u64)
}

/// A number and its unit, in lower case.
pub fn split(typed: &str) -> Option<(f64, String)> {
    let typed = typed.trim();
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let (number, unit) = typed.split_at(typed.find(|c| !is_numeric(c)).unwrap_or(typed.len()));
    // `2,000` is two thousand to some and two to others.
    if number
        .split_once(',')
        .is_some_and(|(_, rest)| rest.len() == 3)
    {
        return None;
    }
    let number = number.replace(',', ".").parse().ok()?;
    Some((number, unit.trim().trim_end_matches('.').to_lowercase()))
}

/// `1.2 ms`, `340 ms`, `1.5 s`.
pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{} s", rounded(seconds, 100.0)),
        seconds if seconds >= 0.01 => format!("{} ms", rounded(seconds * 1e3, 1.0)),
        seconds => format!("{} ms", rounded(seconds * 1e3, 10.0)),
    }
}

/// `12 B`, `1.5 MiB`.
pub fn size(bytes: u64) -> String {
    let units = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        Some((unit, name)) => format!("{} {name}", rounded(bytes as f64 / unit as f64, 10.0)),
        None => format!("{bytes} B"),
    }
}

fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_as_people_type_them() {
        for typed in ["1.5s", "1.5 s", "1500ms", "1.5", "1,5 сек", " 1.5 Seconds"] {
            assert_eq!(parse_time(typed), Ok(Duration::from_millis(1500)));
        }
        for typed in ["256MiB", "256MB", "256m", "256 mb", "256", "0.25G"] {
            assert_eq!(parse_size(typed), Ok(256 * MIB));
        }
    }

    #[test]
    fn doubtful_limits_are_refused() {
        for typed in ["2000", "2,000ms", "0s", "-1s", "fast", "", "1e999", "2MiB"] {
            assert!(parse_time(typed).is_err(), "{typed}");
        }
        for typed in ["268435456", "0", "2s", "1.2.3M"] {
            assert!(parse_size(typed).is_err(), "{typed}");
        }
    }
}
