//! Other people's problems, translated into the model: Kattis and Polygon packages, and plain folders of tests.

mod baseline;
mod kattis;
mod languages;
mod listing;
pub mod plain;
mod polygon;
mod unsupported;

use std::path::Path;

use self::languages::Languages;
use self::unsupported::Unsupported;
use crate::model::{Aggregation, Language, Limits, Points, Problem};
use crate::text::{Encoding, InputError, TextReader, one_line, shorten};

/// What a problem is worth if its format gives it no points.
const FULL_MARKS: Points = Points::whole(100);

/// What a loader takes from the workspace and the command line.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// They serve where the format has none.
    pub limits: Limits,
    pub languages: &'a [Language],
    /// Of files that are not Unicode.
    pub encoding: Option<Encoding>,
    /// A format that the judge doesn't read is taken as plain tests, not refused.
    pub tests_only: bool,
}

/// Loads a problem folder that has no `problem.toml`.
pub fn load(folder: &Path, settings: Settings) -> Result<Problem, InputError> {
    let reader = TextReader::new(settings.encoding);
    let mut problem = load_any(folder, settings, &reader)?;
    problem.warnings.extend(reader.warnings());
    Ok(problem)
}

fn load_any(folder: &Path, settings: Settings, reader: &TextReader) -> Result<Problem, InputError> {
    let (defaults, languages) = (settings.limits, Languages(settings.languages));
    if folder.join(polygon::DESCRIPTOR).exists() {
        return polygon::load(folder, defaults, languages, reader);
    }
    let unsupported = Unsupported::at(folder).or_else(|| Unsupported::above(folder));
    // Hydro has a `problem.yaml` too, but no `data`.
    if kattis::is_package(folder) && (unsupported.is_none() || folder.join("data").is_dir()) {
        return kattis::load(folder, defaults, languages, reader);
    }
    let warning = match unsupported {
        Some(format) if settings.tests_only => Some(format.warning()),
        Some(format) => return Err(format.refusal(folder)),
        None => enclosing_problem(folder),
    };
    let mut problem = plain::load(folder, defaults)?;
    problem.warnings.extend(warning);
    Ok(problem)
}

/// Whether the folder is a problem in another tool's format, which the judge may or may not read.
pub fn is_package(folder: &Path) -> bool {
    folder.join(polygon::DESCRIPTOR).exists()
        || kattis::is_package(folder)
        || Unsupported::at(folder).is_some()
}

/// A warning for a folder of tests that belongs to a problem which the judge could read whole.
fn enclosing_problem(tests: &Path) -> Option<String> {
    let tests = tests.canonicalize().ok()?;
    let mut subfolders = tests.ancestors().take(3);
    let descriptor = subfolders.find_map(|subfolder| {
        let descriptors: &[&str] = match subfolder.file_name()?.to_str()? {
            "tests" => &["problem.toml", polygon::DESCRIPTOR],
            "data" => &["problem.yaml"],
            _ => return None,
        };
        let mut paths = descriptors
            .iter()
            .map(|name| subfolder.with_file_name(name));
        paths.find(|path| path.exists())
    })?;
    Some(format!(
        "these tests are judged without the limits, checker and scoring of {}; name its folder to use them",
        one_line(descriptor.as_os_str().as_encoded_bytes())
    ))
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

/// Makes the problem worth full marks to a solution that passes every test, and else nothing.
fn score_all_or_nothing(problem: &mut Problem) {
    problem.scoring.max_points = Some(FULL_MARKS);
    problem.scoring.aggregation = Aggregation::AllOrNothing;
}

/// One warning for all the things that are left out for one reason.
fn left_out(reason: &str, names: &[String]) -> Option<String> {
    let listed = shorten(&names.join(", "), 600);
    (!names.is_empty()).then(|| format!("not run, {reason}: {listed}"))
}
