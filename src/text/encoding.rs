//! Bytes to text. `chardetng` guesses an encoding that the user has not stated, and `encoding_rs` decodes.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{REPLACEMENT, UTF_8, UTF_16BE, UTF_16LE};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use serde::{Deserialize, Serialize};

use super::{one_line, shorten};

/// What to tell the owner of a text that [`Decoded::has_nul`].
pub const NUL_ADVICE: &str = "if it is UTF-16 with no byte order mark, pass `--encoding utf-16le`";

/// Without this hint, the detector often takes a short Russian text for another language.
const RUSSIAN: &[u8] = b"ru";

/// A character encoding, as `--encoding` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Encoding {
    /// One of the WHATWG Encoding Standard.
    Standard(&'static encoding_rs::Encoding),
    /// A DOS code page that the standard lacks, by its number.
    Dos(u16),
}

/// A text, and how it was read.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Neither the bytes nor the user said for sure what the encoding is.
    pub is_guess: bool,
}

/// Unicode is read as Unicode. Anything else is in the `stated` encoding or, with none, in a guessed one.
pub fn decode(bytes: &[u8], stated: Option<Encoding>) -> Decoded<'_> {
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let known = match (marked, stated) {
        (Some(marked), _) => Some(Encoding::Standard(marked)),
        // Text in UTF-16 always has NUL bytes, and is often valid UTF-8 too.
        (None, Some(stated)) if stated.is_utf16() && bytes.contains(&0) => Some(stated),
        _ if str::from_utf8(bytes).is_ok() => Some(Encoding::UTF_8),
        _ => stated.filter(|stated| !stated.is_utf16()),
    };
    let encoding = known.unwrap_or_else(|| guess(bytes, Some(RUSSIAN)));
    Decoded {
        text: encoding.decode(bytes),
        encoding,
        is_guess: known.is_none(),
    }
}

/// The detector's guess, which leans to the encodings of the country with the domain `hint`.
pub fn guess(bytes: &[u8], hint: Option<&[u8]>) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    Encoding::Standard(detector.guess(hint, Utf8Detection::Deny))
}

impl Decoded<'_> {
    /// No text file has NUL characters but at its end, so it is binary, or was read in a wrong encoding.
    pub fn has_nul(&self) -> bool {
        self.text.trim_end_matches('\0').contains('\0')
    }

    /// The encoding, a word as it was read, and how to overrule a guess: "gbk, as in `张伟`".
    pub fn reading(&self) -> String {
        let is_separator = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric();
        let word = self.text.split(is_separator).find(|word| !word.is_ascii());
        let example = word.map(|word| format!(", as in `{}`", shorten(&one_line(word), 30)));
        let advice = match self.is_guess {
            true => "; that is a guess, and `--encoding` names another",
            false => "",
        };
        format!("{}{}{advice}", self.encoding, example.unwrap_or_default())
    }
}

impl Encoding {
    pub const UTF_8: Self = Self::Standard(UTF_8);

    /// A byte order mark overrules the encoding and is dropped. Malformed bytes become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Standard(encoding) => encoding.decode(bytes).0,
            Self::Dos(page) => DECODING_TABLE_CP_MAP[&page]
                .decode_string_lossy(bytes)
                .into(),
        }
    }

    pub fn is_single_byte(self) -> bool {
        match self {
            Self::Standard(encoding) => encoding.is_single_byte(),
            Self::Dos(_) => true,
        }
    }

    pub fn is_utf16(self) -> bool {
        self.utf16_mark().is_some()
    }

    /// The byte order mark, if this is UTF-16.
    pub fn utf16_mark(self) -> Option<&'static [u8]> {
        match self {
            Self::Standard(encoding) if encoding == UTF_16LE => Some(b"\xFF\xFE"),
            Self::Standard(encoding) if encoding == UTF_16BE => Some(b"\xFE\xFF"),
            _ => None,
        }
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let label = label.trim().to_ascii_lowercase();
        // Windows' own numbers for what the standard knows only by name.
        let standard_label = match label.as_str() {
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            label => label,
        };
        let standard = encoding_rs::Encoding::for_label(standard_label.as_bytes());
        let page = label.strip_prefix("cp").and_then(|page| page.parse().ok());
        (standard.filter(|encoding| *encoding != REPLACEMENT))
            .map(Self::Standard)
            .or(page
                .filter(|page| DECODING_TABLE_CP_MAP.contains_key(page))
                .map(Self::Dos))
            .ok_or_else(|| {
                format!(
                    "there is no encoding `{}`; some that exist are windows-1251, windows-1252, \
                     cp866, cp850, gbk, shift_jis and utf-16le",
                    one_line(&label)
                )
            })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Standard(encoding) => f.write_str(encoding.name()),
            Self::Dos(page) => write!(f, "cp{page}"),
        }
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        label.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], stated: Option<&str>) -> (String, String, bool) {
        let decoded = decode(bytes, stated.map(|label| label.parse().unwrap()));
        let encoding = decoded.encoding.to_string();
        (decoded.text.into(), encoding, decoded.is_guess)
    }

    #[test]
    fn unicode_is_read_whatever_is_stated() {
        let text = "x = \"Да\"\n";
        let marked = format!("\u{FEFF}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for stated in [None, Some("gbk"), Some("cp850"), Some("utf-16le")] {
            for (bytes, encoding) in [
                (text.as_bytes(), "UTF-8"),
                (marked.as_bytes(), "UTF-8"),
                (&utf16, "UTF-16BE"),
            ] {
                assert_eq!(read(bytes, stated), (text.into(), encoding.into(), false));
            }
        }
    }

    #[test]
    fn other_text_is_guessed_unless_it_is_stated() {
        for (text, label) in [
            ("print(\"Привет\")", "windows-1251"),
            ("print(\"Größe: 5\")", "windows-1252"),
            ("// 答えを出力する", "Shift_JIS"),
        ] {
            let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
            let bytes = encoding.encode(text).0;
            assert_eq!(read(&bytes, None), (text.into(), label.into(), true));
        }
        for (bytes, label, text) in [
            (&b"\xD5\xC5\xCE\xB0"[..], "cp936", "张伟"),
            (b"S\x9Bren", "CP850", "Søren"),
            (b"1\0\n\0", "utf-16le", "1\n"),
        ] {
            let (read, _, is_guess) = read(bytes, Some(label));
            assert_eq!((read.as_str(), is_guess), (text, false));
        }
    }

    #[test]
    fn unknown_labels_are_refused() {
        for label in ["", "ansi", "cp1", "iso-2022-kr"] {
            assert!(label.parse::<Encoding>().is_err(), "{label}");
        }
    }
}
