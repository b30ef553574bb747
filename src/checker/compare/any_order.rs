//! Comparing lines in any order, by sums of their hashes.

use std::collections::HashMap;
use std::io;

use super::difference::Difference;
use super::scanner::{Scanner, skip_common};
use crate::checker::is_space;

/// The hashes are summed in this many classes, so that one wrong class can be searched alone.
const CLASSES: usize = 1 << 12;
/// Files of up to this many lines together are searched whole, for their very first wrong line.
const MOST_LINES_HELD: u64 = 1 << 17;

pub fn compare<'a>(
    answer: &mut Scanner<'a>,
    output: &mut Scanner<'a>,
) -> io::Result<Option<Difference>> {
    if skip_common(answer, output)? {
        return Ok(None);
    }
    let (mut sums, mut lines) = (HashMap::<usize, u128>::new(), 0);
    for (file, sign) in [(&mut *answer, 1), (&mut *output, u128::MAX)] {
        each_line(file, |_, hash| {
            let sum = sums.entry(class(hash)).or_default();
            *sum = sum.wrapping_add(hash.wrapping_mul(sign));
            lines += 1;
        })?;
    }
    let uneven = sums.into_iter().filter(|(_, sum)| *sum != 0);
    let Some((wrong_class, _)) = uneven.min() else {
        return Ok(None);
    };
    let searched = |hash| lines <= MOST_LINES_HELD || class(hash) == wrong_class;
    Ok(Some(Difference::Unmatched {
        missing: first_unmatched(answer, output, searched)?,
        surplus: first_unmatched(output, answer, searched)?,
    }))
}

fn class(hash: u128) -> usize {
    (hash >> 64) as usize % CLASSES
}

/// The offset of the first line of `file` for which `other` has no partner left.
fn first_unmatched(
    file: &mut Scanner,
    other: &mut Scanner,
    searched: impl Fn(u128) -> bool,
) -> io::Result<Option<u64>> {
    let mut partners = HashMap::<u128, u64>::new();
    each_line(other, |_, hash| {
        if searched(hash) {
            *partners.entry(hash).or_default() += 1;
        }
    })?;
    let mut first = None;
    each_line(file, |offset, hash| match partners.get_mut(&hash) {
        Some(left @ 1..) => *left -= 1,
        _ if searched(hash) => first = first.or(Some(offset)),
        _ => {}
    })?;
    Ok(first)
}

/// Shows `see` the offset of each line that is not blank, and its hash without trailing spaces.
fn each_line(file: &mut Scanner, mut see: impl FnMut(u64, u128)) -> io::Result<()> {
    file.seek(0)?;
    file.skip_bom()?;
    let mut hasher = blake3::Hasher::new();
    let (mut start, mut hash) = (file.offset(), None);
    loop {
        let ahead = file.ahead()?;
        let line_feed = memchr::memchr(b'\n', ahead);
        let piece = &ahead[..line_feed.unwrap_or(ahead.len())];
        let last = piece.iter().rposition(|byte| !is_space(*byte));
        let (text, spaces) = piece.split_at(last.map_or(0, |last| last + 1));
        if !text.is_empty() {
            let digest = hasher.update(text).finalize();
            hash = digest.as_bytes().first_chunk().copied();
        }
        hasher.update(spaces);
        let length = piece.len() + usize::from(line_feed.is_some());
        file.advance(length);
        if line_feed.is_some() || length == 0 {
            if let Some(hash) = hash.take() {
                see(start, u128::from_le_bytes(hash));
            }
            hasher.reset();
            start = file.offset();
        }
        if length == 0 {
            return Ok(());
        }
    }
}
