//! A problem, whichever format it came in.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Checker, Comparer, Expectation, Generation, Group, Member, Objective, Overlay, Points, Rules,
    Scope, Source, Test, TestId, Validator, Verdict,
};

/// All that is known of a problem before any file is read or any program is run.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: String,
    /// Each language's code with the title in it, where a package lists them.
    pub titles: Vec<(String, String)>,
    /// Texts to replace in its statements, such as `{{limit}}`.
    pub constants: Arc<[(String, String)]>,
    /// The id or path by which a command named it.
    pub address: String,
    /// Where its files lie; hidden from solutions.
    pub folder: PathBuf,
    pub rules: Rules<Source>,
    /// Set where the time limit follows from the solutions' times; `rules` then holds a provisional one.
    pub time_inference: Option<TimeInference>,
    /// Its time limit is inferred or a default, so `check` bounds its wait for timeouts.
    pub states_no_time_limit: bool,
    /// In test order.
    pub tests: Vec<Test>,
    /// The root group, which holds every test.
    pub scoring: Group,
    /// A group says `scoring = "min"`. That scores like the default, but tells an export to keep partial scores.
    pub expects_partial_scores: bool,
    /// The program that scores the groups that have `grader_flags`.
    pub grader: Option<Source>,
    pub objective: Objective,
    /// A solution earns nothing unless the root group's grade is `AC`.
    pub scores_only_accepted: bool,
    pub validators: Vec<Validator>,
    /// The package has a validator that the judge can't run, so an input that the others accept may be invalid.
    pub lacks_a_validator: bool,
    pub solutions: Vec<Solution>,
    /// An index into `solutions`.
    pub reference: Option<usize>,
    /// Files that are built into every solution.
    pub overlays: Arc<[Overlay]>,
    /// A contestant hands in an output for each test, and no program.
    pub output_only: bool,
    pub stress: Option<Stress>,
    pub board: Option<Board>,
    /// What the loader noticed that doesn't stop judging.
    pub warnings: Vec<String>,
    /// Spoiled outputs that its checker rightly accepts.
    pub tolerated: Vec<Spoiling>,
    /// It came in another tool's format, whose own checks its authors wrote it for.
    pub imported: bool,
    /// Its format lets test files have Windows line ends, which its validators reject on Linux.
    pub allows_crlf: bool,
}

/// The arguments of one run of a validator.
#[derive(Clone, Debug, Default)]
pub struct ValidatorRun<'a> {
    /// The first group that gives these arguments, if they are a group's.
    pub group: Option<&'a str>,
    pub args: Vec<String>,
}

impl ValidatorRun<'_> {
    /// What follows a rejection's message, since the input may be valid in another group.
    pub fn caveat(&self) -> String {
        let words = |name| format!(" (with the `validator-args` of group {name})");
        self.group.map_or_else(String::new, words)
    }
}

/// How `judge check` spoils a good output to try a checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Spoiling {
    /// Nothing at all.
    Empty,
    /// Without its last token.
    Cut,
    /// Printed twice.
    Doubled,
    /// Words and bytes that mean nothing.
    Garbage,
}

impl Spoiling {
    pub const ALL: [Self; 4] = [Self::Empty, Self::Cut, Self::Doubled, Self::Garbage];

    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Cut => "cut",
            Self::Doubled => "doubled",
            Self::Garbage => "garbage",
        }
    }
}

impl Problem {
    pub fn reference(&self) -> Option<&Solution> {
        self.solutions.get(self.reference?)
    }

    pub fn test_ids(&self) -> impl Iterator<Item = TestId> + use<> {
        (0..self.tests.len()).map(TestId)
    }

    /// What a new test is modelled on.
    pub fn last_hidden_test(&self) -> Option<&Test> {
        Some(&self.tests[self.last_hidden_id()?])
    }

    pub fn last_hidden_id(&self) -> Option<TestId> {
        self.tests.iter().rposition(Test::is_hidden).map(TestId)
    }

    /// The runs of a validator that a test must pass: one for each distinct list of arguments that its groups give.
    pub fn validator_runs(&self, test: TestId, validator: &Validator) -> Vec<ValidatorRun<'_>> {
        let own = self.tests[test].settings.args_for(validator);
        self.validator_runs_of(|group| group.has(test), own)
    }

    /// The runs of all groups. An input that each of them rejects belongs in no group.
    pub fn all_validator_runs(&self) -> Vec<ValidatorRun<'_>> {
        self.validator_runs_of(|_| true, Vec::new())
    }

    fn validator_runs_of(
        &self,
        is_wanted: impl Fn(&Group) -> bool,
        own: Vec<String>,
    ) -> Vec<ValidatorRun<'_>> {
        let mut runs: Vec<ValidatorRun> = Vec::new();
        for group in self.scoring.subgroups().filter(|group| is_wanted(group)) {
            let args = [&own[..], &group.validator_args].concat();
            if runs.iter().all(|run| run.args != args) {
                let group = (!group.validator_args.is_empty()).then_some(&*group.name);
                runs.push(ValidatorRun { group, args });
            }
        }
        if runs.is_empty() {
            runs.push(ValidatorRun {
                group: None,
                args: [&own[..], &self.scoring.validator_args].concat(),
            });
        }
        runs
    }

    /// The overlays that are graders. If there are any, contestants can use only their languages.
    pub fn graders(&self) -> impl Iterator<Item = &Overlay> + Clone {
        self.overlays.iter().filter(|overlay| overlay.is_grader)
    }

    /// Whether the line ends of a test's answer matter, so that it must not be cleaned.
    pub fn compares_bytes(&self, test: &Test) -> bool {
        let Checker::Compare(comparer) = &self.rules.checker else {
            return false;
        };
        matches!(
            test.settings.comparer.as_ref().unwrap_or(comparer),
            Comparer::Exact
                | Comparer::Kattis {
                    space_change_sensitive: true,
                    ..
                }
        )
    }

    /// How a validator runs on an input that is no test yet.
    pub fn new_test_run(&self, validator: &Validator) -> ValidatorRun<'_> {
        let mut runs = match self.last_hidden_id() {
            Some(model) => self.validator_runs(model, validator),
            None => self.all_validator_runs(),
        };
        // The last group's bounds are the widest, as a rule.
        runs.pop().unwrap_or_default()
    }

    /// This problem with other tests, which are in no group.
    pub fn with_only(&self, tests: Vec<Test>) -> Self {
        Self {
            scoring: Group {
                members: Member::tests(0..tests.len()),
                ..Group::default()
            },
            tests,
            time_inference: None,
            grader: None,
            ..self.clone()
        }
    }

    /// Zero where there is no bound.
    pub fn max_points(&self) -> Points {
        self.scoring.max_points.unwrap_or_default()
    }
}

/// One of the problem's own solutions.
#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub source: Source,
    pub expected: Expectation,
    /// Replaces `expected` when the exhaustive groups run too.
    pub expected_exhaustively: Option<Expectation>,
    /// It may time out on no test, so a time limit must leave it room.
    pub sets_time_limit: bool,
}

/// The limit is the slowest time × `multiplier`, rounded up to a multiple of `resolution`.
#[derive(Clone, Debug)]
pub struct TimeInference {
    pub multiplier: f64,
    pub resolution: Duration,
    /// Indices into the problem's solutions, each with the tests on which its time counts.
    pub timed: Vec<(usize, Scope)>,
}

/// How `judge stress` makes inputs.
#[derive(Clone, Debug)]
pub struct Stress {
    /// Taken in turn; their arguments still hold `{seed}` and `{size}`.
    pub generations: Vec<Generation>,
    pub largest_size: u64,
}

impl Solution {
    /// One that is expected to be accepted.
    pub fn accepted(name: String, source: Source) -> Self {
        Self {
            name,
            source,
            expected: Expectation::verdict(Verdict::Accepted),
            expected_exhaustively: None,
            sets_time_limit: true,
        }
    }
}

impl Stress {
    pub const DEFAULT_SIZE: u64 = 60;
}

/// How reports draw a test's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Board {
    /// Eight lines of eight piece letters or dots.
    Chess,
    /// A piece a line, such as `K e3`.
    ChessPieces,
    /// Eight lines of eight digits: 0 is empty, 1 and 2 are discs.
    Discs,
}
