//! Other people's problems, translated into the model: Kattis and Polygon packages, and plain folders of tests.

mod baseline;
mod kattis;
mod languages;
mod listing;
pub mod plain;
mod polygon;

use std::path::Path;

use self::languages::Languages;
use crate::model::{Aggregation, Language, Limits, Points, Problem};
use crate::text::{InputError, shorten};

/// What a problem is worth if its format gives it no points.
const FULL_MARKS: Points = Points::whole(100);

/// Loads a problem folder that has no `problem.toml`. `defaults` serve where the format has none.
pub fn load(
    folder: &Path,
    defaults: Limits,
    languages: &[Language],
) -> Result<Problem, InputError> {
    let languages = Languages(languages);
    if folder.join(polygon::DESCRIPTOR).exists() {
        polygon::load(folder, defaults, languages)
    } else if kattis::is_package(folder) {
        kattis::load(folder, defaults, languages)
    } else {
        plain::load(folder, defaults)
    }
}

/// Whether the folder is a Kattis or a Polygon package.
pub fn is_package(folder: &Path) -> bool {
    folder.join(polygon::DESCRIPTOR).exists() || kattis::is_package(folder)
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
