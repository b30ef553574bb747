//! Bytes to text, in the encodings that editors and spreadsheets save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{InputError, units};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16,
    Windows1251,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf8WithBom => "UTF-8 with a byte order mark",
            Self::Utf16 => "UTF-16",
            Self::Windows1251 => "cp1251",
        }
    }
}

pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
}

/// Never fails: what is neither UTF-8 nor UTF-16 is taken for cp1251, where every byte is a character.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, encoding) = if let Some(order) = utf16_order(bytes) {
        (order.decode_with_bom_removal(bytes).0, Encoding::Utf16)
    } else if let Some(rest) = bytes.strip_prefix(b"\xEF\xBB\xBF") {
        (String::from_utf8_lossy(rest), Encoding::Utf8WithBom)
    } else if let Ok(text) = std::str::from_utf8(bytes) {
        (text.into(), Encoding::Utf8)
    } else {
        let text = encoding_rs::WINDOWS_1251.decode_without_bom_handling(bytes);
        (text.0, Encoding::Windows1251)
    };
    Decoded {
        text: text.into_owned(),
        encoding,
    }
}

/// Tells UTF-16 by its mark or, without one, by the zero halves of its ASCII characters.
pub fn utf16_order(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match head {
        [0xFF, 0xFE, ..] => return Some(encoding_rs::UTF_16LE),
        [0xFE, 0xFF, ..] => return Some(encoding_rs::UTF_16BE),
        _ => {}
    }
    let sample = &head[..head.len().min(512)];
    if sample.len() < 4 || !sample.len().is_multiple_of(2) {
        return None;
    }
    let reads_as_text = |unit: fn([u8; 2]) -> u16| {
        let mut units = sample.as_chunks().0.iter().map(|pair| unit(*pair));
        let ascii = |unit: &u16| matches!(unit, 9 | 10 | 13 | 32..=126);
        units.clone().filter(ascii).count() * 6 >= sample.len()
            && units.all(|unit| ascii(&unit) || unit >= 0xA0)
    };
    if reads_as_text(u16::from_le_bytes) {
        Some(encoding_rs::UTF_16LE)
    } else {
        reads_as_text(u16::from_be_bytes).then_some(encoding_rs::UTF_16BE)
    }
}

/// Reads a file of at most `cap` bytes as text with LF line ends.
pub fn read_text(path: &Path, cap: u64) -> Result<String, InputError> {
    let unreadable = |error| InputError::unreadable(path, &error);
    // Opening a pipe could block for ever, unless it is a shell's `<(command)`.
    if !path.metadata().map_err(unreadable)?.is_file() && !path.starts_with("/dev/fd") {
        return Err(InputError::new(path, "this is not a regular file"));
    }
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    let mut capped = file.take(cap.saturating_add(1));
    capped.read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > cap {
        let cause = format!("the file is over the limit of {}", units::size(cap));
        return Err(InputError::new(path, cause));
    }
    let text = decode(&bytes).text;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_encoding() {
        let text = "x = \"Да\"\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for (bytes, encoding) in [
            (text.into(), Encoding::Utf8),
            (format!("\u{FEFF}{text}").into(), Encoding::Utf8WithBom),
            ([b"\xFF\xFE", &little[..]].concat(), Encoding::Utf16),
            (little, Encoding::Utf16),
            (big, Encoding::Utf16),
            (b"x = \"\xC4\xE0\"\n".to_vec(), Encoding::Windows1251),
        ] {
            let decoded = decode(&bytes);
            assert_eq!((decoded.text.as_str(), decoded.encoding), (text, encoding));
        }
    }

    #[test]
    fn binary_data_is_not_utf16() {
        assert!(utf16_order(&[5, 0, 0, 0, 65, 0, 0, 0]).is_none());
        assert!(utf16_order(b"1 2\n").is_none());
    }
}
