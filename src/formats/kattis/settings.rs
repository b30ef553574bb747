//! The settings that a test inherits from its folders: arguments, and the default validator's flags.

use std::sync::Arc;

use super::data::DataTest;
use super::package::Package;
use super::yaml::{Yaml, words_of};
use crate::formats::listing::named_files;
use crate::model::{
    Answer, Checker, Comparer, Input, Points, Problem, Test, TestSettings, Tolerance,
};
use crate::text::InputError;

/// A settings file, and those of the folders around it.
#[derive(Clone, Copy)]
pub struct Inherited<'a> {
    pub own: &'a Yaml,
    pub outer: Option<&'a Inherited<'a>>,
}

impl<'a> Inherited<'a> {
    pub fn with(&'a self, own: &'a Yaml) -> Self {
        Self {
            own,
            outer: Some(self),
        }
    }

    /// The nearest value under any of these spellings of a key.
    pub fn get(&self, keys: &[&str]) -> Option<&'a Yaml> {
        self.own.any(keys).or_else(|| self.outer?.get(keys))
    }

    /// Fills in the arguments of `base`.
    pub fn resolve(
        &self,
        package: &Package,
        problem: &Problem,
        base: &TestSettings,
    ) -> Result<TestSettings, InputError> {
        let solution_args = words_of(self.get(&["args"]))?;
        let for_validators = self.get(&["input_validator_args", "input_validator_flags"]);
        let mut settings = TestSettings {
            validator_args: validator_args(for_validators, &solution_args)?,
            solution_args,
            scale: base.scale,
            reject_points: base.reject_points,
            ..TestSettings::default()
        };
        let own = self.get(&["output_validator_args", "output_validator_flags"]);
        let flags = [
            package.metadata.yaml.get("validator_flags"),
            own.map(|node| node.get("flags").unwrap_or(node)),
        ];
        if matches!(problem.rules.checker, Checker::Compare(_)) {
            settings.comparer = Some(default_validator(package, flags.into_iter().flatten())?);
        } else {
            settings.jury_args = [words_of(flags[0])?, words_of(flags[1])?].concat();
        }
        Ok(settings)
    }

    /// Adds a test with its folder's `shared` settings, unless it has its own, and returns its index.
    pub fn add_test(
        &self,
        package: &Package,
        case: &DataTest,
        shared: &Arc<TestSettings>,
        points: Points,
        problem: &mut Problem,
    ) -> Result<usize, InputError> {
        let [own, files] = ["yaml", "files"].map(|extension| case.input.with_extension(extension));
        let mut settings = shared.clone();
        if own.is_file() {
            let own = Yaml::read(&own, package.reader, &package.metadata.constants)?;
            settings = self.with(&own).resolve(package, problem, shared)?.into();
        }
        if files.is_dir() {
            Arc::make_mut(&mut settings).files = named_files(&files)?;
        }
        let answer = case.answer.clone().map_or(Answer::NotNeeded, Answer::File);
        problem.tests.push(Test {
            sample: case.name.starts_with("sample/"),
            points,
            settings,
            ..Test::new(&case.name, Input::File(case.input.clone()), answer)
        });
        Ok(problem.tests.len() - 1)
    }
}

type ValidatorArgs = Vec<(Option<String>, Vec<String>)>;

/// The solution's own arguments follow each validator's.
fn validator_args(
    node: Option<&Yaml>,
    solution_args: &[String],
) -> Result<ValidatorArgs, InputError> {
    let Some(map) = node.filter(|node| node.is_map()) else {
        return Ok(vec![
            (None, words_of(node)?),
            (None, solution_args.to_vec()),
        ]);
    };
    let name = |text: &str| {
        Some(
            text.rsplit_once('.')
                .map_or(text, |(stem, _)| stem)
                .to_owned(),
        )
    };
    let mut all = Vec::new();
    if let Some(flags) = map.get("flags") {
        let only = map.get("name").map(Yaml::text).transpose()?;
        all.push((only.and_then(name), flags.words()?));
    } else {
        for entry in map.entries()? {
            all.push((name(&entry.key), entry.words()?));
        }
    }
    all.push((None, solution_args.to_vec()));
    Ok(all)
}

#[derive(Clone, Copy)]
enum Flag {
    Case,
    Space,
    /// Whether it sets the absolute tolerance, and the relative one.
    Tolerance(bool, bool),
}

const FLAGS: [(&str, Flag); 5] = [
    ("case_sensitive", Flag::Case),
    ("space_change_sensitive", Flag::Space),
    ("float_tolerance", Flag::Tolerance(true, true)),
    ("float_absolute_tolerance", Flag::Tolerance(true, false)),
    ("float_relative_tolerance", Flag::Tolerance(false, true)),
];

pub fn default_validator<'a>(
    package: &Package,
    flags: impl IntoIterator<Item = &'a Yaml>,
) -> Result<Comparer, InputError> {
    let (mut case_sensitive, mut space_change_sensitive) = (false, false);
    let mut tolerance = Tolerance::default();
    for node in flags {
        let mut words = node.words()?.into_iter();
        while let Some(word) = words.next() {
            match node.choose(&word, &FLAGS)? {
                Flag::Case => case_sensitive = true,
                Flag::Space => space_change_sensitive = true,
                Flag::Tolerance(absolute, relative) => {
                    let value = words.next().and_then(|value| value.parse::<f64>().ok());
                    let value = value.filter(|value| value.is_finite() && *value >= 0.0);
                    let value = value
                        .ok_or_else(|| node.error(format!("`{word}` needs a number after it")))?;
                    if let Some(doubt) = Tolerance::doubt_about(value) {
                        package.reader.warn(node.error(doubt));
                    }
                    tolerance.absolute = absolute.then_some(value).or(tolerance.absolute);
                    tolerance.relative = relative.then_some(value).or(tolerance.relative);
                }
            }
        }
    }
    Ok(Comparer::Kattis {
        case_sensitive,
        space_change_sensitive,
        tolerance,
    })
}
