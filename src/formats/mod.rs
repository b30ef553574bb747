//! Other people's problems, translated into the model: Kattis and Polygon packages, and plain folders of tests.

mod listing;
pub mod plain;

use std::path::Path;

use crate::model::{Language, Limits, Problem};
use crate::text::InputError;

/// Loads a problem folder that has no `problem.toml`. `defaults` serve where the format has none.
pub fn load(
    folder: &Path,
    defaults: Limits,
    _languages: &[Language],
) -> Result<Problem, InputError> {
    if is_package(folder) {
        return Err(InputError::new(folder, "packages are not supported"));
    }
    plain::load(folder, defaults)
}

/// Whether the folder is a Kattis or a Polygon package.
pub fn is_package(folder: &Path) -> bool {
    ["problem.xml", "problem.yaml", "data/secret"]
        .iter()
        .any(|mark| folder.join(mark).exists())
}

/// A problem with no tests yet, named after its folder.
pub fn blank_problem(folder: &Path) -> Problem {
    let full = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let named = [folder, &full].into_iter().find_map(Path::file_name);
    let id = named.unwrap_or_default().to_string_lossy().into_owned();
    Problem {
        title: id.clone(),
        id,
        folder: folder.to_owned(),
        ..Problem::default()
    }
}
