//! What a file's name says: which test it belongs to, and as what.

/// In order of preference, among a test's inputs and among its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    Input,
    /// `01` or `a.txt`: an input if nothing else is, and it has an answer or is a number.
    Unmarked,
    Answer,
    Output,
}

/// The name of the test in a bare `input.txt`.
pub const NAMELESS: &str = "test";

const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// Words that mark a folder, a part of a name, or an extension. Longer ones come first.
const WORDS: [(&str, FileRole); 11] = [
    ("inputs", FileRole::Input),
    ("input", FileRole::Input),
    ("inp", FileRole::Input),
    ("in", FileRole::Input),
    ("answers", FileRole::Answer),
    ("answer", FileRole::Answer),
    ("ans", FileRole::Answer),
    ("expected", FileRole::Answer),
    ("outputs", FileRole::Output),
    ("output", FileRole::Output),
    ("out", FileRole::Output),
];

const EXTENSIONS: [(&str, FileRole); 4] = [
    ("dat", FileRole::Input),
    ("a", FileRole::Answer),
    ("ok", FileRole::Answer),
    ("sol", FileRole::Output),
];

/// The test's name and the file's role, or `None` for a file that is no part of a test.
pub fn classify(relative: &str) -> Option<(String, FileRole)> {
    let mut parts: Vec<&str> = relative.split('/').collect();
    let file = parts.pop()?;
    let marked = parts
        .iter()
        .rposition(|part| look_up(&WORDS, part).is_some());
    let folder_role = marked.and_then(|at| look_up(&WORDS, parts.remove(at)));
    let (stem, own_role) = classify_file(file)?;
    let role = match (own_role, folder_role) {
        // `output/1.dat` is no input.
        (FileRole::Unmarked | FileRole::Input, Some(role)) => role,
        (role, _) => role,
    };
    if !stem.is_empty() {
        parts.push(stem);
    }
    match parts.join("/") {
        name if name.is_empty() => Some((NAMELESS.into(), role)),
        name => Some((name, role)),
    }
}

fn classify_file(file: &str) -> Option<(&str, FileRole)> {
    // Notepad saves `1.in` as `1.in.txt`.
    let file = match file.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        _ => file,
    };
    if let Some((stem, extension)) = file.rsplit_once('.') {
        if let Some(role) = look_up(&WORDS, extension).or(look_up(&EXTENSIONS, extension)) {
            return Some(match without_word(stem) {
                // `input1.dat` goes with `output1.dat`.
                Some(marked) if extension.eq_ignore_ascii_case("dat") => marked,
                _ => (stem, role),
            });
        }
        if !is_number(extension) {
            return None;
        }
    }
    Some(without_word(file).unwrap_or((file, FileRole::Unmarked)))
}

/// Takes the word out of `input1`, `output_a` or `1-in`, but not out of `index` or `main`.
fn without_word(stem: &str) -> Option<(&str, FileRole)> {
    let apart = |next: Option<char>| next.is_none_or(|c| !c.is_alphabetic());
    WORDS.into_iter().find_map(|(word, role)| {
        let leading = stem
            .split_at_checked(word.len())
            .filter(|(head, rest)| head.eq_ignore_ascii_case(word) && apart(rest.chars().next()))
            .map(|(_, rest)| rest);
        let trailing = stem
            .split_at_checked(stem.len().checked_sub(word.len())?)
            .filter(|(rest, tail)| tail.eq_ignore_ascii_case(word) && apart(rest.chars().last()))
            .map(|(rest, _)| rest);
        Some((leading.or(trailing)?.trim_matches(SEPARATORS), role))
    })
}

fn look_up(table: &[(&str, FileRole)], word: &str) -> Option<FileRole> {
    let found = table.iter().find(|row| row.0.eq_ignore_ascii_case(word));
    found.map(|(_, role)| *role)
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
