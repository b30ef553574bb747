//! `judge grade`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::context::Context;
use super::exit::Exit;
use super::flags::{JudgingFlags, SandboxChoice};
use crate::intake::{Intake, Submissions};
use crate::judging::{self, Engine, Error};
use crate::model::{Contest, Finding, Isolation, Report, Severity};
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
        let context = Context::open(&[], self.flags.reading.stated())?;
        let scratch = context.store.scratch_folder()?;
        let own = self
            .out
            .iter()
            .chain(&self.flags.reports.files.keep)
            .map(PathBuf::as_path);
        let own: Vec<&Path> = own.chain([context.store.location()]).collect();
        let submissions = Submissions::open(
            &self.submissions,
            scratch.path(),
            &own,
            context.catalog.workspace.encoding,
        )?;
        let (contest, choice) = self.contest(&context, &submissions)?;
        let problems = context.catalog.contest_problems(&contest)?;
        let ids: Vec<String> = problems
            .iter()
            .map(|named| named.problem.id.clone())
            .collect();
        let intake = submissions.take_in(&contest, &ids, &context.languages)?;
        self.require_attempts(&intake)?;

        if let Some(out) = &self.out {
            // Before the judging, which may take long.
            let unusable = |error| InputError::new(out, format!("can't be made a folder: {error}"));
            std::fs::create_dir_all(out).map_err(unusable)?;
        }
        let private = Vec::from_iter(self.out.iter().chain([&self.submissions]).cloned());
        let mut engine = context.engine(&self.flags, &problems, &private)?;
        engine.options.shows_everything |= self.out.is_some();
        self.require_isolation(&engine)?;
        let mut graded = judging::grade::grade(&engine, &contest, problems, intake, scratch.path());
        if let Ok(report) = &mut graded {
            report.findings.extend(choice);
        }
        self.flags
            .reports
            .publish_with(&engine, graded, |report| self.write_folder(report))
    }

    /// With a note, if the files decided.
    fn contest(
        &self,
        context: &Context,
        submissions: &Submissions,
    ) -> Result<(Contest, Option<Finding>), Error> {
        let contests = &context.catalog.workspace.contests;
        let contest = match (&self.contest, &contests[..]) {
            (Some(id), _) => named(contests, id)?,
            (None, []) => return Ok((context.catalog.workspace.contest_of_all()?, None)),
            (None, [only]) => only,
            (None, _) => {
                let contest = self.fitting(contests, submissions, context)?;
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

    /// The contest in whose standings the files fill the most cells, if there is just one.
    fn fitting<'a>(
        &self,
        contests: &'a [Contest],
        submissions: &Submissions,
        context: &Context,
    ) -> Result<&'a Contest, Error> {
        let (mut fits, mut faults) = (Vec::new(), Vec::new());
        for contest in contests {
            match self.filled_cells(contest, submissions, context) {
                Ok(cells) => fits.push((cells, contest)),
                Err(fault) => faults.push(fault),
            }
        }
        let most = fits.iter().map(|(cells, _)| *cells).max();
        fits.retain(|(cells, _)| Some(*cells) == most);
        // If none fits, the fault to mend is that of the contest that read furthest into the table.
        match (
            &fits[..],
            faults.into_iter().rev().max_by_key(InputError::line),
        ) {
            ([(_, only)], _) => Ok(only),
            ([], Some(fault)) => Err(fault.into()),
            _ => {
                let ids: Vec<&str> = fits
                    .iter()
                    .map(|(_, contest)| contest.id.as_str())
                    .collect();
                let error = InputError::new(&self.submissions, "the files fit several contests");
                Err(error
                    .help(format!("choose one with --contest: {}", ids.join(", ")))
                    .into())
            }
        }
    }

    /// Loads no problem, so that a broken one in another contest is no obstacle.
    fn filled_cells(
        &self,
        contest: &Contest,
        submissions: &Submissions,
        context: &Context,
    ) -> Result<usize, InputError> {
        let names = contest
            .problems
            .iter()
            .filter_map(|address| Path::new(address).file_name());
        let ids: Vec<String> = names.map(|name| name.to_string_lossy().into()).collect();
        let intake = submissions.take_in(contest, &ids, &context.languages)?;
        self.require_attempts(&intake)?;
        let cells = intake
            .attempts
            .iter()
            .map(|attempt| (&attempt.contestant, attempt.problem));
        Ok(cells.collect::<HashSet<_>>().len())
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

    /// Half-done standings don't replace those of an earlier, whole run.
    fn write_folder(&self, report: &Report) -> std::io::Result<()> {
        let feedback = match self.feedback {
            ShownTests::Samples => Feedback::Samples,
            ShownTests::All => Feedback::AllTests,
        };
        match &self.out {
            Some(out) if !report.interrupted => report::write_folder(report, out, feedback),
            _ => Ok(()),
        }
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
