//! Tells whether a rejected output is the right text in another encoding.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Cursor, Read};

use super::compare::{Stream, compare};
use crate::model::Comparer;
use crate::text::units::MIB;
use crate::text::{Encoding, decode};

/// Larger files are not decoded whole.
const LARGEST_FILE: u64 = 8 * MIB;
/// The encodings are chosen by this much of each file, from its first byte that is not ASCII.
const SAMPLE: usize = 1 << 10;

/// An output of one short word is too little to guess from, but enough to confirm one of these.
const USUAL: [&str; 12] = [
    "windows-1251",
    "windows-1252",
    "windows-1250",
    "cp866",
    "koi8-u",
    "cp850",
    "windows-1254",
    "windows-1253",
    "gbk",
    "big5",
    "shift_jis",
    "euc-kr",
];

/// One way to read a file.
#[derive(Clone, Copy, PartialEq)]
struct Reading {
    encoding: Encoding,
    /// The text was converted to UTF-8 from this encoding by mistake, as a wrong guess about a source does.
    mistaken_for: Option<&'static encoding_rs::Encoding>,
}

/// Says in which encodings `comparer` finds the two files the same, if there are any.
pub fn encoding_difference(
    comparer: &Comparer,
    answer: &mut dyn Stream,
    output: &mut dyn Stream,
) -> io::Result<Option<String>> {
    let Some((answer, output)) = whole(answer)?.zip(whole(output)?) else {
        return Ok(None);
    };
    let Some((of_answer, of_output)) = matching_readings(&answer, &output) else {
        return Ok(None);
    };
    let [answer, output] = [of_answer.read(&answer), of_output.read(&output)];
    let [answer, output] = &mut [&answer, &output].map(|text| Cursor::new(text.as_bytes()));
    Ok(compare(comparer, answer, output)?.is_none().then(|| {
        format!(
            "the output and the answer differ only in encoding: \
             the answer is in {of_answer}, and the output is in {of_output}"
        )
    }))
}

fn whole(file: &mut dyn Stream) -> io::Result<Option<Vec<u8>>> {
    if file.seek(io::SeekFrom::End(0))? > LARGEST_FILE {
        return Ok(None);
    }
    file.rewind()?;
    let mut bytes = Vec::new();
    Read::read_to_end(file, &mut bytes)?;
    Ok(Some(bytes))
}

/// Two different readings by which the output holds the answer's first word that is not ASCII.
fn matching_readings(answer: &[u8], output: &[u8]) -> Option<(Reading, Reading)> {
    if output.starts_with(b"\xFF\xFE") || output.starts_with(b"\xFE\xFF") {
        let reading = |file| Reading::of(decode(file, None).encoding);
        return Some((reading(answer), reading(output)));
    }
    let (answer_sample, output_sample) = (sample(answer)?, sample(output)?);
    let mut of_outputs = readings(output);
    if of_outputs == [Reading::of(Encoding::UTF_8)] {
        of_outputs.extend(mistaken_readings());
    }
    let outputs = of_outputs.into_iter();
    let outputs = Vec::from_iter(outputs.map(|way| (way, way.read(output_sample).to_lowercase())));
    readings(answer).into_iter().find_map(|of_answer| {
        let text = of_answer.read(answer_sample).to_lowercase();
        let word = text.split_whitespace().next()?;
        // Some two of all these code pages make any one byte into any other.
        let is_proof = |of_output: Reading| {
            let is_unicode = [of_answer, of_output].map(|way| way.encoding == Encoding::UTF_8);
            word.chars().count() > 1 || of_output.mistaken_for.is_none() && is_unicode != [false; 2]
        };
        let mut others = outputs
            .iter()
            .filter(|(way, _)| *way != of_answer && is_proof(*way));
        let (of_output, _) = others.find(|(_, output)| output.contains(word))?;
        Some((of_answer, *of_output))
    })
}

/// `None` for a file that is all ASCII.
fn sample(file: &[u8]) -> Option<&[u8]> {
    let file = file.strip_prefix(super::BOM).unwrap_or(file);
    let start = file.iter().position(|byte| !byte.is_ascii())?;
    Some(&file[start..file.len().min(start + SAMPLE)])
}

fn code_pages() -> impl Iterator<Item = Encoding> {
    USUAL.iter().filter_map(|label| label.parse().ok())
}

/// The likeliest first.
fn readings(file: &[u8]) -> Vec<Reading> {
    if str::from_utf8(file).is_ok() {
        return vec![Reading::of(Encoding::UTF_8)];
    }
    let guessed = sample(file).map(|sample| decode(sample, None).encoding);
    code_pages().chain(guessed).map(Reading::of).collect()
}

fn mistaken_readings() -> impl Iterator<Item = Reading> {
    let mistakes = code_pages().filter_map(|mistake| match mistake {
        Encoding::Standard(mistake) => Some(mistake),
        Encoding::Dos(_) => None,
    });
    mistakes.flat_map(|mistake| {
        let others = code_pages().filter(move |other| *other != Encoding::Standard(mistake));
        others.map(move |encoding| Reading {
            encoding,
            mistaken_for: Some(mistake),
        })
    })
}

impl Reading {
    fn of(encoding: Encoding) -> Self {
        Self {
            encoding,
            mistaken_for: None,
        }
    }

    fn read(self, bytes: &[u8]) -> Cow<'_, str> {
        let Some(mistake) = self.mistaken_for else {
            return self.encoding.decode(bytes);
        };
        let text = String::from_utf8_lossy(bytes);
        self.encoding
            .decode(&mistake.encode(&text).0)
            .into_owned()
            .into()
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let encoding = self.encoding;
        match self.mistaken_for.map(encoding_rs::Encoding::name) {
            None => write!(f, "{encoding}"),
            Some(mistake) => write!(
                f,
                "{encoding} that was taken for {mistake} (if the source is in {encoding}, pass `--encoding {encoding}`)"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(answer: &[u8], output: &[u8]) -> Option<String> {
        let tokens = Comparer::Tokens { ignore_case: false };
        let (answer, output) = (&mut Cursor::new(answer), &mut Cursor::new(output));
        let found = encoding_difference(&tokens, answer, output).unwrap()?;
        Some(found.split_once(": ").unwrap().1.replace("the ", ""))
    }

    #[test]
    fn the_same_text_in_two_encodings_is_recognised() {
        let (utf8, windows, dos) = ("1 Да\n".as_bytes(), b"1  \xC4\xE0", b"1 \x84\xA0\n");
        for (answer, output, of_output, of_answer) in [
            (utf8, &windows[..], "windows-1251", "UTF-8"),
            (windows, utf8, "UTF-8", "windows-1251"),
            (windows, dos, "IBM866", "windows-1251"),
            ("Größe".as_bytes(), b"Gr\xF6\xDFe", "windows-1252", "UTF-8"),
            ("张伟".as_bytes(), b"\xD5\xC5\xCE\xB0", "GBK", "UTF-8"),
            (b"1\n", b"\xFF\xFE1\0\n\0", "UTF-16LE", "UTF-8"),
        ] {
            let expected = format!("answer is in {of_answer}, and output is in {of_output}");
            assert_eq!(difference(answer, output), Some(expected));
        }
    }

    #[test]
    fn so_is_a_text_that_was_converted_from_the_wrong_encoding() {
        let found = difference("Да".as_bytes(), "Äà".as_bytes()).unwrap();
        assert!(
            found.contains("windows-1251 that was taken for windows-1252"),
            "{found}"
        );
    }

    #[test]
    fn other_texts_are_not() {
        let windows = b"2 \xC4\xE0";
        assert_eq!(difference("1 Да".as_bytes(), windows), None);
        assert_eq!(difference("2 Нет".as_bytes(), windows), None);
        assert_eq!(difference(b"2 \xCD\xE5\xF2", windows), None);
        assert_eq!(difference(b"2", windows), None);
        assert_eq!(difference("Да".as_bytes(), "Нет".as_bytes()), None);
        assert_eq!(difference(b"\xE1", b"\xF1"), None);
    }
}
