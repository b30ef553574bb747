//! Tests as Windows and editors save them, made into the clean file: UTF-8, LF, a final line feed.

use std::io::{self, Read, Write};

use encoding_rs::{Encoding, UTF_8};

const BOM: &[u8] = b"\xEF\xBB\xBF";
const CHUNK: usize = 64 << 10;

/// Tells, from a file's bytes as they pass, whether it needs cleaning.
#[derive(Default)]
pub struct Inspection {
    marked: bool,
    has_return: bool,
    binary: bool,
    last: Option<u8>,
}

impl Inspection {
    pub fn see(&mut self, chunk: &[u8]) {
        if self.last.is_none() {
            self.marked = Encoding::for_bom(chunk).is_some();
        }
        if !self.binary && memchr::memchr2(b'\r', 0, chunk).is_some() {
            self.has_return = true;
            self.binary = memchr::memchr(0, chunk).is_some();
        }
        self.last = chunk.last().copied().or(self.last);
    }

    /// A file with NUL bytes is no text, and stays as it is.
    pub fn is_untidy(&self) -> bool {
        let unfinished = self.last.is_some_and(|last| last != b'\n');
        self.marked || !self.binary && (self.has_return || unfinished)
    }
}

pub fn clean(mut untidy: impl Read, tidy: &mut dyn Write) -> io::Result<()> {
    let mut chunk = Vec::new();
    let mut read = |chunk: &mut Vec<u8>| {
        chunk.clear();
        untidy.by_ref().take(CHUNK as u64).read_to_end(chunk)
    };
    read(&mut chunk)?;
    let mut utf16 = Encoding::for_bom(&chunk)
        .filter(|(encoding, _)| *encoding != UTF_8)
        .map(|(order, _)| order.new_decoder_with_bom_removal());
    if chunk.starts_with(BOM) {
        chunk.drain(..BOM.len());
    }
    let mut last = b'\n';
    while !chunk.is_empty() {
        if let Some(decoder) = &mut utf16 {
            let mut text = String::with_capacity(2 * chunk.len() + 16);
            _ = decoder.decode_to_string(&chunk, &mut text, false);
            chunk = text.into_bytes();
        }
        chunk.retain_mut(|byte| {
            let ends_crlf = last == b'\r' && *byte == b'\n';
            last = *byte;
            if *byte == b'\r' {
                *byte = b'\n';
            }
            !ends_crlf
        });
        tidy.write_all(&chunk)?;
        read(&mut chunk)?;
    }
    if !matches!(last, b'\n' | b'\r') {
        tidy.write_all(b"\n")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        let mut inspection = Inspection::default();
        inspection.see(bytes);
        if !inspection.is_untidy() {
            return bytes.to_vec();
        }
        let mut tidy = Vec::new();
        clean(bytes, &mut tidy).unwrap();
        tidy
    }

    #[test]
    fn untidy_text_becomes_the_clean_file() {
        let utf16 = "\u{FEFF}1 2\r\n3".encode_utf16().flat_map(u16::to_le_bytes);
        let utf16: Vec<u8> = utf16.collect();
        for untidy in [
            b"1 2\r\n3\r\n",
            &b"\xEF\xBB\xBF1 2\n3"[..],
            b"1 2\r3\r",
            &utf16,
        ] {
            assert_eq!(cleaned(untidy), b"1 2\n3\n");
        }
    }

    #[test]
    fn empty_and_binary_files_stay() {
        assert_eq!(cleaned(b""), b"");
        assert_eq!(cleaned(BOM), b"");
        assert_eq!(cleaned(b"\x01\0\0\0\r\n\x02"), b"\x01\0\0\0\r\n\x02");
    }

    #[test]
    fn a_line_end_may_straddle_chunks() {
        let line = "x".repeat(CHUNK - 1);
        let tidy = cleaned(format!("{line}\r\ny\r\n").as_bytes());
        assert_eq!(tidy, format!("{line}\ny\n").as_bytes());
    }
}
