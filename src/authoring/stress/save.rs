//! Writes a counterexample out. Files are named by their content, and none is ever replaced.

use std::fs;
use std::path::{Path, PathBuf};

use crate::authoring::files::write_atomically;
use crate::error::Error;
use crate::model::{Counterexample, Digest, Example, Problem, Test};
use crate::store::Store;

const HASH_DIGITS: usize = 8;
const NAME: &str = "stress";
const FOLDER: &str = "counterexamples";

/// One in the current folder, unless that lies in the problem's, where files could be taken for tests.
pub fn default_folder(problem: &Problem, store: &Store) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match problem.folder.canonicalize() {
        Ok(folder) if here.starts_with(&folder) => store.location().join(FOLDER),
        _ => FOLDER.into(),
    }
}

/// Gives the inputs' paths.
pub fn into_folder(
    found: &Counterexample,
    folder: &Path,
    problem: &str,
) -> Result<Vec<PathBuf>, Error> {
    let prefix = problem.replace('/', "_");
    let shrunk = found.examples().map(|example| (example, prefix.clone()));
    let unvalidated = found.unvalidated.as_ref();
    let unvalidated = unvalidated.map(|example| (example, format!("{prefix}-unvalidated")));
    let write = |(example, prefix): (_, String)| write(example, folder, &prefix, &mut Vec::new());
    shrunk.chain(unvalidated).map(write).collect()
}

/// Beside the last hidden test, whose group usually has the loosest bounds. It is undone unless the problem still loads.
pub fn among_tests(
    found: &Counterexample,
    problem: &Problem,
    load: impl Fn() -> Result<Problem, Error>,
) -> Result<Vec<PathBuf>, Error> {
    let (folder, like_neighbour) = place(problem, problem.last_hidden_test(), NAME);
    let samples = |problem: &Problem| problem.tests.iter().filter(|test| test.sample).count();
    let add_as = |prefix: &str| {
        let mut created = Vec::new();
        let inputs = found
            .examples()
            .map(|example| write(example, &folder, prefix, &mut created));
        let inputs = inputs.collect::<Result<_, _>>()?;
        let why = match load() {
            Ok(new) if samples(&new) == samples(problem) => return Ok(inputs),
            Ok(_) => "its name would make it a sample".into(),
            Err(error) => error.to_string(),
        };
        for file in created {
            fs::remove_file(&file).map_err(Error::writing(&file))?;
        }
        Err(Error::Usage(format!("the test was not added: {why}")))
    };
    // The plain name comes first, since a group may be waiting for it.
    match add_as(NAME) {
        Err(_) if like_neighbour != NAME => add_as(&like_neighbour),
        outcome => outcome,
    }
}

/// The folder of a test that `command` adds, and the start of its name. Tests that share a folder may be grouped by how
/// their names start, as with `tests = "large-*"`, so there the name starts with that of its neighbour.
pub fn place(problem: &Problem, neighbour: Option<&Test>, command: &str) -> (PathBuf, String) {
    let tests = problem.folder.join("tests");
    let Some(neighbour) = neighbour else {
        return (tests, command.into());
    };
    let (subfolder, stem) = neighbour
        .name
        .rsplit_once('/')
        .unwrap_or(("", &neighbour.name));
    let groups = || problem.scoring.subgroups();
    let is_grouped_by_name =
        groups().next().is_some() && groups().all(|group| group.name != subfolder);
    match neighbour.input.stored().and_then(Path::parent) {
        Some(folder) if problem.imported => (folder.to_owned(), command.into()),
        _ if neighbour.sample => (tests, command.into()),
        _ if is_grouped_by_name => {
            let original = stem.split(&format!("-{command}-")).next().unwrap_or(stem);
            (tests.join(subfolder), format!("{original}-{command}"))
        }
        _ => (tests.join(subfolder), command.into()),
    }
}

/// Writes `folder/PREFIX-HASH.in` and its `.ans`, and gives the input's path.
pub fn write(
    example: &Example,
    folder: &Path,
    prefix: &str,
    created: &mut Vec<PathBuf>,
) -> Result<PathBuf, Error> {
    let answer = example.answer.as_deref().map(Digest::of);
    let hash = Digest::of_value(&(Digest::of(&example.input), answer)).to_string();
    let input = folder.join(format!("{prefix}-{hash:.HASH_DIGITS$}.in"));
    for (extension, text) in example.files() {
        let path = input.with_extension(extension);
        if path.symlink_metadata().is_err() {
            write_atomically(&path, text)?;
            created.push(path);
        }
    }
    Ok(input)
}
