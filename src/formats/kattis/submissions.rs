//! The authors' solutions under `submissions/`.

use super::expectations::ExpectationRules;
use super::filed::Filed;
use super::package::Package;
use super::programs::{files_of, language_id, language_of, programs_in};
use super::yaml::Yaml;
use crate::formats::common::left_out;
use crate::formats::languages::LACKING;
use crate::formats::listing::Listed;
use crate::model::{Problem, Scope, Solution, Source};
use crate::text::InputError;

/// Returns the indices of those that bound the time limit from below, each with the tests on which it does.
pub fn add(package: &Package, problem: &mut Problem) -> Result<Vec<(usize, Scope)>, InputError> {
    let root = package.folder.join("submissions");
    let yaml = Yaml::read(&root.join("submissions.yaml"), package.reader, &[])?;
    let rules = ExpectationRules::new(package, &yaml)?;
    let (mut lacking, mut unfiled) = (Vec::new(), Vec::new());
    let mut bounds = Vec::new();
    for folder in programs_in(&root)? {
        if !folder.path.is_dir() {
            unfiled.push(format!("submissions/{}", folder.name));
        }
        for Listed { name, path } in programs_in(&folder.path)? {
            let name = format!("{}/{name}", folder.name);
            let files = files_of(&path)?;
            let language = match rules.setting(&name, "language")? {
                Some(code) => package.languages.named(language_id(code)),
                None => language_of(&files, package.languages),
            };
            let language = match language {
                Some("python" | "pypy") => package.languages.fastest_python(),
                other => other,
            };
            let Some(language) = language else {
                lacking.push(format!("submissions/{name}"));
                continue;
            };
            let Some(Filed { expected, timed }) = rules.expect(&name, &files, problem)? else {
                unfiled.push(format!("submissions/{name}"));
                continue;
            };
            let source = Source {
                language: Some(language.into()),
                entry: rules.setting(&name, "entrypoint")?.map(Into::into),
                overlays: problem.overlays.clone(),
                replacements: package.metadata.constants.clone(),
                package: Some(package.folder.to_owned()),
                works_among_own_files: true,
                ..Source::at(path)
            };
            let sets_time_limit = matches!(timed, Some(Scope::All));
            bounds.extend(timed.map(|scope| (problem.solutions.len(), scope)));
            problem.solutions.push(Solution {
                name,
                source,
                expected,
                expected_exhaustively: None,
                sets_time_limit,
            });
        }
    }
    problem.reference = reference(problem);
    problem.warnings.extend(left_out(LACKING, &lacking));
    problem
        .warnings
        .extend(left_out("since no result is expected of them", &unfiled));
    Ok(bounds)
}

/// An accepted solution, and a fast one if there is a choice.
fn reference(problem: &Problem) -> Option<usize> {
    let is_slow = |solution: &Solution| {
        !matches!(
            solution.source.language.as_deref(),
            Some("c" | "cpp" | "rust")
        )
    };
    let accepted = problem
        .solutions
        .iter()
        .enumerate()
        .filter(|(_, solution)| solution.name.starts_with("accepted/"));
    accepted
        .min_by_key(|(_, solution)| is_slow(solution))
        .map(|(index, _)| index)
}
