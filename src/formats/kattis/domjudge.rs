//! What DOMjudge adds to the legacy format: an ini file, tags in sources, and its own way to score a group.

use std::path::Path;

use crate::formats::listing::{LARGEST_TEXT, files_under, program_text};
use crate::text::{InputError, read_text};

pub const INI_FILE: &str = "domjudge-problem.ini";
pub const SCORE_TAG: &str = "@EXPECTED_SCORE@:";

/// Whether `accept_score` is meant once a group. Nothing declares that, so the package's other habits tell.
pub fn scores_by_group(folder: &Path) -> bool {
    let submissions = files_under(&folder.join("submissions")).unwrap_or_default();
    folder.join(INI_FILE).exists()
        || submissions
            .iter()
            .any(|file| program_text(&file.path).contains(SCORE_TAG))
}

/// A value of the ini file, unless it is empty, and its line.
pub fn setting(folder: &Path, key: &str) -> Result<Option<(String, usize)>, InputError> {
    let path = folder.join(INI_FILE);
    if !path.exists() {
        return Ok(None);
    }
    let setting = |(line, number): (&str, usize)| {
        let (name, value) = line.split([';', '#']).next()?.split_once('=')?;
        let value = value.trim().trim_matches(['"', '\'']);
        (name.trim().eq_ignore_ascii_case(key) && !value.is_empty())
            .then(|| (value.to_owned(), number))
    };
    Ok(read_text(&path, LARGEST_TEXT)?
        .lines()
        .zip(1..)
        .find_map(setting))
}
