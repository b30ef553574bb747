//! Results, in one append-only log a task: a single write saves one, and a single read finds them all.
//!
//! A line is `CHECKSUM CASE JSON`. A torn or damaged line fails its checksum and is passed over.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use super::{Area, Store, StoreError, touch};
use crate::model::{Digest, TestResult};

const CHECKSUM_DIGITS: usize = 16;

/// A `log` must stand for everything but the case that could change a result.
impl Store {
    /// The newest whole result of each case.
    pub fn load_results(&self, log: Digest) -> HashMap<Digest, TestResult> {
        let path = self.entry(Area::Results, log);
        let Ok(file) = File::open(&path) else {
            return HashMap::new();
        };
        touch(&file);
        // Parsing is the dear part, so superseded lines are dropped before it.
        let (mut newest, mut lines) = (HashMap::new(), 0);
        let reader = BufReader::with_capacity(64 << 10, file);
        for line in reader.split(b'\n').map_while(Result::ok) {
            lines += usize::from(!line.is_empty());
            newest.extend(verified(line));
        }
        if lines > 2 * newest.len() + 16 {
            self.compact(&path, newest.values());
        }
        let parse = |(case, line): (Digest, String)| {
            let json = line.splitn(3, ' ').nth(2)?;
            Some((case, serde_json::from_slice(json.as_bytes()).ok()?))
        };
        newest.into_iter().filter_map(parse).collect()
    }

    pub fn save_result(
        &self,
        log: Digest,
        case: Digest,
        result: &TestResult,
    ) -> Result<(), StoreError> {
        let path = self.entry(Area::Results, log);
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(line(case, result).as_bytes()))
            .map_err(StoreError::at(&path))
    }

    /// Drops superseded lines. What another judge appends meanwhile is lost, and so merely run again.
    fn compact<'l>(&self, log: &Path, lines: impl Iterator<Item = &'l String>) {
        let text: String = lines.flat_map(|line| ["\n", line, "\n"]).collect();
        if let Ok(scratch) = self.scratch_folder() {
            let draft = scratch.path().join("log");
            _ = fs::write(&draft, text).and_then(|()| fs::rename(&draft, log));
        }
    }
}

/// It starts with a line feed too, so that a torn line before it spoils only itself.
fn line(case: Digest, result: &TestResult) -> String {
    let json = serde_json::to_string(result).unwrap_or_default();
    let body = format!("{case} {json}");
    format!("\n{} {body}\n", checksum(&body))
}

fn checksum(body: &str) -> String {
    blake3::hash(body.as_bytes()).to_hex()[..CHECKSUM_DIGITS].to_owned()
}

/// A whole line, and its case.
fn verified(line: Vec<u8>) -> Option<(Digest, String)> {
    let line = String::from_utf8(line).ok()?;
    let (sum, body) = line.split_once(' ')?;
    let (case, _) = body.split_once(' ').filter(|_| sum == checksum(body))?;
    Some((case.parse().ok()?, line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict;

    #[test]
    fn damage_costs_only_its_own_line() {
        let cache = tempfile::tempdir().unwrap();
        let store = Store::open(cache.path()).unwrap();
        let log = Digest::of(b"task");
        let path = store.entry(Area::Results, log);
        let save = |case, result: &TestResult| store.save_result(log, case, result).unwrap();
        let [spoiled, whole, later] = [b"1", b"2", b"3"].map(|case| Digest::of(case));
        let wrong = TestResult::new(Verdict::WrongAnswer, "");
        save(spoiled, &wrong);
        save(whole, &wrong);
        let text = fs::read_to_string(&path).unwrap();
        fs::write(&path, text.replacen("WA", "AC", 1) + "torn li").unwrap();
        for _ in 0..40 {
            save(later, &wrong);
        }
        save(later, &TestResult::accepted());
        // The second load reads what the first compacted.
        for results in [store.load_results(log), store.load_results(log)] {
            assert_eq!(results.len(), 2);
            assert_eq!(results[&whole].verdict, Verdict::WrongAnswer);
            assert_eq!(results[&later].verdict, Verdict::Accepted);
        }
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 4);
    }
}
