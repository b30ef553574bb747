//! A reader's next bytes, in a buffer that grows only as the file proves large.

use std::io::{self, Read, Seek, SeekFrom};

use crate::checker::BOM;
use crate::model::Comparer;

const FIRST_BUFFER: usize = 512;
const LARGEST_BUFFER: usize = 128 << 10;
/// The furthest that [`Scanner::peek`] can look.
pub const LOOKAHEAD: usize = LARGEST_BUFFER / 2;

/// Which letters are read in lower case.
#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Nothing,
    Ascii,
    /// Those whose two cases are equally long in UTF-8, so that offsets stay true.
    Unicode,
}

impl Fold {
    pub fn of(comparer: &Comparer) -> Self {
        match *comparer {
            Comparer::Tokens { ignore_case } | Comparer::Lines { ignore_case, .. }
                if ignore_case =>
            {
                Self::Unicode
            }
            Comparer::Kattis { case_sensitive, .. } if !case_sensitive => Self::Ascii,
            _ => Self::Nothing,
        }
    }

    /// Gives the number of bytes done, which leaves out a character that is cut off.
    fn apply(self, bytes: &mut [u8]) -> usize {
        if self != Self::Nothing {
            bytes.make_ascii_lowercase();
        }
        if self != Self::Unicode || bytes.is_ascii() {
            return bytes.len();
        }
        for at in 0..bytes.len() {
            let width @ 2..=4 = bytes[at].leading_ones() as usize else {
                continue;
            };
            match bytes.get_mut(at..at + width) {
                Some(character) => lower(character),
                None => return at,
            }
        }
        bytes.len()
    }
}

fn lower(character: &mut [u8]) {
    let decoded = str::from_utf8(character).unwrap_or_default();
    let mut lowered = decoded.chars().flat_map(char::to_lowercase);
    if let (Some(lower), None) = (lowered.next(), lowered.next())
        && lower.len_utf8() == character.len()
    {
        lower.encode_utf8(character);
    }
}

pub struct Scanner<'a> {
    stream: &'a mut dyn Stream,
    fold: Fold,
    buffer: Vec<u8>,
    /// The offset in the file of the buffer's first byte.
    base: u64,
    start: usize,
    /// Bytes from here to `filled` are read but not yet folded.
    ready: usize,
    filled: usize,
    ended: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(stream: &'a mut dyn Stream, fold: Fold) -> Self {
        Self {
            stream,
            fold,
            buffer: vec![0; FIRST_BUFFER],
            base: 0,
            start: 0,
            ready: 0,
            filled: 0,
            ended: false,
        }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.base = self.stream.seek(SeekFrom::Start(offset))?;
        (self.start, self.ready, self.filled, self.ended) = (0, 0, 0, false);
        Ok(())
    }

    /// The next bytes; none only at the end.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.peek(1)
    }

    /// At least the next `wanted` bytes, or all that are left.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.ready - self.start < wanted && !self.ended {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.ready])
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// The bytes before the next that `stops`, but no more than `most`.
    pub fn until(&mut self, most: usize, stops: impl Fn(u8) -> bool) -> io::Result<&[u8]> {
        let mut length = 0;
        while length < most {
            let ahead = self.peek(length + 1)?;
            let fresh = &ahead[length..ahead.len().min(most)];
            let taken = fresh.iter().take_while(|byte| !stops(**byte)).count();
            length += taken;
            if fresh.is_empty() || taken < fresh.len() {
                break;
            }
        }
        Ok(&self.buffer[self.start..self.start + length])
    }

    /// Gives the first byte that is not skipped.
    #[inline]
    pub fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let ahead = self.ahead()?;
            let skipped = ahead.iter().take_while(|byte| skips(**byte)).count();
            let next = ahead.get(skipped).copied();
            self.advance(skipped);
            if next.is_some() || skipped == 0 {
                return Ok(next);
            }
        }
    }

    pub fn skip_bom(&mut self) -> io::Result<()> {
        if self.ahead()?.first() == BOM.first() && self.peek(BOM.len())?.starts_with(BOM) {
            self.advance(BOM.len());
        }
        Ok(())
    }

    /// Shows `see` each piece, with its offset, from here to `end` or to the end of the file.
    pub fn visit(&mut self, end: u64, mut see: impl FnMut(u64, &[u8])) -> io::Result<()> {
        loop {
            let offset = self.offset();
            let ahead = self.ahead()?;
            let length = end.saturating_sub(offset).min(ahead.len() as u64) as usize;
            if length == 0 {
                return Ok(());
            }
            see(offset, &ahead[..length]);
            self.advance(length);
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() {
            self.buffer.resize((8 * self.filled).min(LARGEST_BUFFER), 0);
        }
        self.buffer.copy_within(self.start..self.filled, 0);
        self.base += self.start as u64;
        self.ready -= self.start;
        self.filled -= self.start;
        self.start = 0;
        match self.stream.read(&mut self.buffer[self.filled..]) {
            Ok(0) => (self.ended, self.ready) = (true, self.filled),
            Ok(read) => {
                self.filled += read;
                self.ready += self.fold.apply(&mut self.buffer[self.ready..self.filled]);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// How many bytes at the start are the same.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0);
    let whole = 32 * blocks.take_while(|(a, b)| a == b).count();
    let rest = a[whole..].iter().zip(&b[whole..]);
    whole + rest.take_while(|(a, b)| a == b).count()
}

/// Moves both to their first differing byte. True if there is none.
#[inline]
pub fn skip_common(answer: &mut Scanner, output: &mut Scanner) -> io::Result<bool> {
    loop {
        let (expected, got) = (answer.ahead()?, output.ahead()?);
        let (shorter, longer) = (expected.len().min(got.len()), expected.len().max(got.len()));
        let common = common_prefix(expected, got);
        answer.advance(common);
        output.advance(common);
        if common < shorter || shorter == 0 {
            return Ok(longer == 0);
        }
    }
}

pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}
