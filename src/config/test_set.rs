//! A problem's tests: the files in `tests/`, `[[tests]]`, and `[stress]`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::document::{At, Document};
use super::sources::{Sources, check_placeholders};
use super::values::List;
use crate::formats::plain::{FoundTest, find_tests};
use crate::model::{Answer, Generation, Input, Rules, Source, Stress, Test};
use crate::text::{InputError, natural_order, units};

const MOST_TESTS: u32 = 100_000;
const MOST_DECLARED_BYTES: u64 = 64 * units::MIB;
const LONGEST_NAME: usize = 200;
const MOST_STRESS_COMMANDS: usize = 1000;
const PLACEHOLDERS: [&str; 2] = ["n", "seed"];

/// One test, or a numbered series. `{n}` runs from 1 to `count`, and `{seed}` from `seed` up.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a `[[tests]]` table")]
pub struct TestsSpec {
    /// Such as "main/random-{n}".
    name: At<String>,
    /// A generator in the problem's folder, and its arguments.
    run: Option<At<String>>,
    /// The input itself, in place of `run`.
    input: Option<At<String>>,
    /// The answer to `input`. The default is the reference's.
    answer: Option<At<String>>,
    /// The default is 1.
    count: Option<At<u32>>,
    /// The first test's seed. The default is 1.
    seed: Option<u64>,
}

/// How `judge stress` makes inputs.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a `[stress]` table")]
pub struct StressSpec {
    /// Generator commands with `{seed}` and `{size}`, taken in turn. The default is those of `[[tests]]`.
    run: Option<At<List<String>>>,
    /// The largest `{size}`. The default is 60.
    size: Option<At<u32>>,
}

/// A test, and the `name` that declares it, if one does.
pub struct Declared<'a> {
    pub test: Test,
    pub by: Option<&'a At<String>>,
}

impl Declared<'_> {
    /// Points at its declaration, or else at its file.
    pub fn error(&self, document: &Document, cause: String) -> InputError {
        match (self.by, &self.test.input) {
            (Some(name), _) => document.error(name, cause),
            (None, Input::File(path)) => InputError::new(path, cause),
            (None, _) => InputError::new(&document.path, cause),
        }
    }
}

/// Every test, in natural order.
pub fn tests<'a>(
    sources: &Sources,
    specs: &'a [TestsSpec],
    has_reference: bool,
    rules: &Rules<Source>,
) -> Result<Vec<Declared<'a>>, InputError> {
    let document = sources.document;
    let folder = document.folder().join("tests");
    let mut tests = declared_tests(sources, specs, &folder)?;
    if folder.exists() {
        add_files(document, &mut tests, find_tests(&folder)?)?;
    }
    if tests.is_empty() {
        let help = "add tests/1.in and tests/1.ans, or a `[[tests]]` table";
        return Err(InputError::new(&document.path, "the problem has no tests").help(help));
    }
    tests.sort_by(|a, b| natural_order(&a.test.name, &b.test.name));
    for declared in &mut tests {
        settle_answer(document, declared, rules, has_reference)?;
    }
    Ok(tests)
}

fn declared_tests<'a>(
    sources: &Sources,
    specs: &'a [TestsSpec],
    folder: &Path,
) -> Result<Vec<Declared<'a>>, InputError> {
    let document = sources.document;
    let (mut tests, mut names, mut bytes) = (Vec::new(), HashSet::new(), 0);
    for spec in specs {
        let error = |cause: String| document.error(&spec.name, cause);
        let count = document.count(&spec.count, MOST_TESTS)?;
        bytes += u64::from(count) * spec.size();
        if tests.len() + count as usize > MOST_TESTS as usize || bytes > MOST_DECLARED_BYTES {
            let most = units::size(MOST_DECLARED_BYTES);
            let cause = format!("a spec may declare {MOST_TESTS} tests and {most} of their text");
            return Err(error(cause));
        }
        check_placeholders(document, &spec.name, &spec.name, &PLACEHOLDERS)?;
        let generation = spec.generation(sources)?;
        for n in 1..=count {
            let test = spec.test(n, count, generation.as_ref(), folder);
            check_name(&test.name).map_err(error)?;
            if !names.insert(test.name.clone()) {
                let error = error(format!("two tests are named `{}`", test.name));
                return Err(error.help("give each its own name; a series needs `{n}` in it"));
            }
            let by = Some(&spec.name);
            tests.push(Declared { test, by });
        }
    }
    Ok(tests)
}

/// A name becomes a path under `tests/`, and must stay there.
fn check_name(name: &str) -> Result<(), String> {
    let is_odd = |c: char| c.is_control() || c == '\\';
    let bad_part = |part: &str| part.is_empty() || part.starts_with('.') || part.contains(is_odd);
    if name.len() > LONGEST_NAME || name.split('/').any(bad_part) {
        return Err(format!(
            "a test's name is a relative path of at most {LONGEST_NAME} bytes, such as `main/01`, \
             and no part of it starts with a dot"
        ));
    }
    Ok(())
}

impl TestsSpec {
    fn size(&self) -> u64 {
        let texts = [&self.run, &self.input, &self.answer].into_iter().flatten();
        texts.map(|text| text.len() as u64).sum()
    }

    fn generation(&self, sources: &Sources) -> Result<Option<Generation>, InputError> {
        let error = |at, cause| Err(sources.document.error(at, cause));
        match (&self.run, &self.input, &self.answer) {
            (None, Some(_), _) => Ok(None),
            (Some(run), None, None) => sources.generation(run, run, &PLACEHOLDERS).map(Some),
            (Some(_), Some(input), _) => error(input, "give `run` or `input`, not both"),
            (Some(_), None, Some(answer)) => error(answer, "`answer` goes with `input` only"),
            (None, None, _) => error(&self.name, "this test needs `run` or `input`"),
        }
    }

    fn test(&self, n: u32, count: u32, generation: Option<&Generation>, folder: &Path) -> Test {
        let seed = self.seed.unwrap_or(1).wrapping_add(u64::from(n) - 1);
        let (seed, number) = (seed.to_string(), n.to_string());
        let fill = |text: &str| text.replace("{n}", &number).replace("{seed}", &seed);
        let file_text = |text: &At<String>| match fill(text) {
            text if text.is_empty() || text.ends_with('\n') => text,
            text => text + "\n",
        };
        let padded = format!("{n:0width$}", width = count.to_string().len());
        let name = fill(&self.name.replace("{n}", &padded));
        let input = match generation {
            Some(generation) => Input::Generated {
                by: generation.with("n", n).with("seed", &seed),
                stored: Some(folder.join(format!("{name}.in"))),
            },
            None => Input::Text(self.input.as_ref().map(file_text).unwrap_or_default()),
        };
        let answer = self.answer.as_ref().map(file_text);
        Test::new(name, input, answer.map_or(Answer::NotNeeded, Answer::Text))
    }
}

/// A file where a generated test is stored is that test; any other is a test of its own.
fn add_files(
    document: &Document,
    tests: &mut Vec<Declared>,
    files: Vec<FoundTest>,
) -> Result<(), InputError> {
    let mut by_name: HashMap<String, usize> = HashMap::new();
    let mut by_path: HashMap<PathBuf, usize> = HashMap::new();
    for (index, Declared { test, .. }) in tests.iter().enumerate() {
        by_name.insert(test.name.clone(), index);
        if let Input::Generated { stored, .. } = &test.input {
            by_path.extend(stored.clone().map(|path| (path, index)));
        }
    }
    for file in files {
        let answer = file.answer.map_or(Answer::NotNeeded, Answer::File);
        if let Some(&index) = by_path.get(&file.input) {
            tests[index].test.answer = answer;
        } else if let Some(&index) = by_name.get(&file.name) {
            let cause = format!("{} is a test of the same name", file.input.display());
            return Err(tests[index].error(document, cause));
        } else {
            let test = Test::new(file.name, Input::File(file.input), answer);
            tests.push(Declared { test, by: None });
        }
    }
    Ok(())
}

fn settle_answer(
    document: &Document,
    declared: &mut Declared,
    rules: &Rules<Source>,
    has_reference: bool,
) -> Result<(), InputError> {
    if matches!(declared.test.answer, Answer::NotNeeded) {
        let missing = || {
            let name = &declared.test.name;
            let cause = format!("test `{name}` has no answer, and there is no reference solution");
            let help = "add the answer, or name a `reference` in problem.toml";
            declared.error(document, cause).help(help)
        };
        declared.test.answer = rules.unstored_answer(has_reference).ok_or_else(missing)?;
    }
    Ok(())
}

pub fn stress(
    sources: &Sources,
    spec: &StressSpec,
    tests: &[TestsSpec],
) -> Result<Option<Stress>, InputError> {
    let largest_size = match &spec.size {
        None => Stress::DEFAULT_SIZE,
        size => sources.document.count(size, u32::MAX)?.into(),
    };
    let generations = match &spec.run {
        Some(commands) => stated_generations(sources, commands)?,
        None => seeded_generations(sources, tests)?,
    };
    Ok((!generations.is_empty()).then_some(Stress {
        generations,
        largest_size,
    }))
}

fn stated_generations(
    sources: &Sources,
    commands: &At<List<String>>,
) -> Result<Vec<Generation>, InputError> {
    let error = |cause: String| Err(sources.document.error(commands, cause));
    if !(1..=MOST_STRESS_COMMANDS).contains(&commands.0.len()) {
        return error(format!("give from 1 to {MOST_STRESS_COMMANDS} commands"));
    }
    let generation = |command: &String| {
        let generation = sources.generation(command, commands, &["seed", "size"])?;
        if !generation.takes("seed") {
            let cause = format!("`{command}` has no `{{seed}}`, so it makes nothing new");
            return Err(sources.document.error(commands, cause));
        }
        Ok(generation)
    };
    commands.0.iter().map(generation).collect()
}

/// The distinct commands of `[[tests]]` that take a seed.
fn seeded_generations(
    sources: &Sources,
    specs: &[TestsSpec],
) -> Result<Vec<Generation>, InputError> {
    let (mut generations, mut seen) = (Vec::new(), HashSet::new());
    for spec in specs {
        let Some(generation) = spec.generation(sources)?.filter(|g| g.takes("seed")) else {
            continue;
        };
        for n in 1..=sources.document.count(&spec.count, MOST_TESTS)? {
            let numbered = generation.with("n", n);
            let key = (numbered.generator.clone(), numbered.args.clone());
            if generations.len() < MOST_STRESS_COMMANDS && seen.insert(key) {
                generations.push(numbered);
            }
        }
    }
    Ok(generations)
}
