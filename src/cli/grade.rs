//! `judge grade`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::exit::Exit;
use super::flags::{JudgingFlags, SandboxChoice};
use super::session::Session;
use crate::intake::{Intake, Submissions};
use crate::judging::{self, Engine, Error};
use crate::model::{Contest, Finding, Isolation, Severity};
use crate::report::{self, Feedback};
use crate::text::{InputError, one_line};

const EXAMPLES: &str = "\
Examples:
  judge grade class.zip --contest reversi --out results
  judge grade submissions --json

SUBMISSIONS holds Ann/task2.py, Ann/task2/..., Ann_2.py or a Moodle download, and may hold a
submissions.csv with the columns contestant, problem, time and file.";

/// How many left-out files explain that nothing can be judged.
const MOST_EXAMPLES: usize = 10;

/// Judge a folder or zip of contestants' work into standings
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Grade {
    /// A folder or a zip
    submissions: PathBuf,
    /// A contest of judge.toml [default: the one that fits the files]
    #[arg(long, value_name = "ID")]
    contest: Option<String>,
    /// Write the results, the standings and a page for each contestant in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The tests whose data contestants' pages show
    #[arg(
        long,
        value_name = "TESTS",
        default_value = "samples",
        requires = "out"
    )]
    feedback: ShownTests,
    #[command(flatten)]
    flags: JudgingFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ShownTests {
    Samples,
    All,
}

impl Grade {
    pub fn execute(self) -> Result<Exit, Error> {
        let session = Session::open(&[])?;
        let scratch = session.store.scratch_folder()?;
        let own = self
            .out
            .iter()
            .chain(&self.flags.keep)
            .map(PathBuf::as_path);
        let own: Vec<&Path> = own.chain([session.store.location()]).collect();
        let submissions = Submissions::open(&self.submissions, scratch.path(), &own)?;
        let (contest, choice) = self.contest(&session, &submissions)?;
        let problems = session.catalog.contest_problems(&contest)?;
        let ids: Vec<String> = problems
            .iter()
            .map(|named| named.problem.id.clone())
            .collect();
        let intake = submissions.take_in(&contest, &ids, &session.languages)?;
        self.require_attempts(&intake)?;

        if let Some(out) = &self.out {
            std::fs::create_dir_all(out).map_err(Error::writing(out))?;
        }
        let private = Vec::from_iter(self.out.iter().chain([&self.submissions]).cloned());
        let mut engine = session.engine(&self.flags, &problems, &private)?;
        engine.options.shows_everything |= self.out.is_some();
        self.require_isolation(&engine)?;
        let mut graded = judging::grade::grade(&engine, &contest, problems, intake, scratch.path());
        let mut written = Ok(());
        if let Ok(report) = &mut graded {
            report.findings.extend(choice);
            written = self.write_folder(report);
        }
        let exit = self.flags.reports.publish(&engine, graded)?;
        written.map(|()| exit)
    }

    /// With a note, if the files decided.
    fn contest(
        &self,
        session: &Session,
        submissions: &Submissions,
    ) -> Result<(Contest, Option<Finding>), Error> {
        let contests = &session.catalog.workspace.contests;
        let contest = match (&self.contest, &contests[..]) {
            (Some(id), _) => named(contests, id)?,
            (None, []) => return Ok((session.catalog.workspace.contest_of_all()?, None)),
            (None, [only]) => only,
            (None, _) => {
                let contest = self.fitting(contests, submissions, session)?;
                let note = Finding {
                    problem: String::new(),
                    severity: Severity::Note,
                    message: format!(
                        "contest `{}` fits the files best; --contest names another",
                        contest.id
                    ),
                };
                return Ok((contest.clone(), Some(note)));
            }
        };
        Ok((contest.clone(), None))
    }

    /// The contest that takes every file that any other takes, and more.
    fn fitting<'a>(
        &self,
        contests: &'a [Contest],
        submissions: &Submissions,
        session: &Session,
    ) -> Result<&'a Contest, Error> {
        let taken_by = |contest: &Contest| {
            let id = |address: &String| {
                Path::new(address)
                    .file_name()
                    .map(|name| name.to_string_lossy().into())
            };
            let ids: Vec<String> = contest.problems.iter().filter_map(id).collect();
            let intake = submissions.take_in(contest, &ids, &session.languages)?;
            self.require_attempts(&intake)?;
            Ok(intake
                .attempts
                .into_iter()
                .map(|attempt| attempt.name)
                .collect())
        };
        let mut taken: Vec<Result<HashSet<String>, InputError>> =
            contests.iter().map(taken_by).collect();
        let fitting = || {
            contests
                .iter()
                .zip(&taken)
                .filter_map(|(c, taken)| Some((c, taken.as_ref().ok()?)))
        };
        let outdoes = |(contest, own): &(&Contest, &HashSet<String>)| {
            let mut others = fitting().filter(|(other, _)| other.id != contest.id);
            others.all(|(_, theirs)| theirs.is_subset(own) && theirs.len() < own.len())
        };
        if let Some((contest, _)) = fitting().find(outdoes) {
            return Ok(contest);
        }
        let ids: Vec<&str> = fitting().map(|(contest, _)| contest.id.as_str()).collect();
        let cause = format!(
            "the files fit several contests; choose one with --contest: {}",
            ids.join(", ")
        );
        // The fault of the contest that could read furthest is the one to mend.
        let furthest = taken
            .drain(..)
            .filter_map(Result::err)
            .rev()
            .max_by_key(InputError::line);
        Err(furthest
            .filter(|_| ids.is_empty())
            .unwrap_or(InputError::new(&self.submissions, cause))
            .into())
    }

    fn require_attempts(&self, intake: &Intake) -> Result<(), InputError> {
        if !intake.attempts.is_empty() {
            return Ok(());
        }
        let examples = intake.left_out.iter().take(MOST_EXAMPLES);
        let mut lines: Vec<String> = examples
            .map(|left| format!("{}: {}", one_line(&left.file), left.reason))
            .collect();
        let more = intake.left_out.len() - lines.len();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        lines.insert(
            0,
            "it holds no solution to judge, such as `Ann/task2.py` or `Ann_2.py`".into(),
        );
        Err(InputError::new(&self.submissions, lines.join("\n  ")))
    }

    fn require_isolation(&self, engine: &Engine) -> Result<(), Error> {
        if engine.executor.isolation() == Isolation::None
            && self.flags.machine.sandbox != SandboxChoice::None
        {
            let refusal = "this machine can't isolate runs, so contestants' programs could read the answers and \
                change your files; `judge doctor` tells how to mend that, and `--sandbox none` takes the risk";
            return Err(Error::Judge(refusal.into()));
        }
        Ok(())
    }

    fn write_folder(&self, report: &crate::model::Report) -> Result<(), Error> {
        let feedback = match self.feedback {
            ShownTests::Samples => Feedback::Samples,
            ShownTests::All => Feedback::AllTests,
        };
        let written = self
            .out
            .iter()
            .try_for_each(|out| report::write_folder(report, out, feedback));
        written.map_err(|error| Error::Judge(error.to_string()))
    }
}

fn named<'a>(contests: &'a [Contest], id: &str) -> Result<&'a Contest, InputError> {
    let unknown = || {
        InputError::new(
            crate::config::WORKSPACE_FILE,
            format!("there is no contest `{id}`"),
        )
    };
    let found = contests.iter().find(|contest| contest.id == id);
    found.ok_or_else(|| unknown().suggest(id, contests.iter().map(|contest| contest.id.as_str())))
}
