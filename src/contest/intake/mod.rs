//! From a folder or zip of what contestants sent to the files of each submission.
//!
//! [`Submissions::open`] reads the folder once, and [`Submissions::take_in`] sorts it for one contest: by its
//! `submissions.csv` (`listed`), or else by the files' paths (`layouts`, `contestants`, `placing`). The [`Intake`] that results
//! also lists each file that was not taken, with the reason.

mod contestants;
mod files;
mod found;
mod layouts;
mod listed;
mod naming;
mod outputs;
mod placing;
mod programs;
mod submission_files;
#[cfg(test)]
mod tests;
mod tree;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::judging::OutputNames;
use crate::model::{Contest, Languages, LeftOut, Problem};
use crate::store::StoreError;
use crate::text::{Encoding, InputError, one_line};
use contestants::Contestant;
use files::{IntakeContext, Leaf};
use layouts::Layout;
use listed::SubmissionTable;
use naming::Naming;
use placing::Placement;
use tree::{Node, Tree};

pub use found::{Intake, Sender};
pub use submission_files::SubmissionFiles;

/// Files of one contestant for one problem, where no table lists them.
const MOST_VERSIONS: usize = 20;
/// How many left-out files explain that nothing can be judged.
const MOST_EXAMPLES: usize = 10;
const UNOWNED: &str = "its name doesn't tell both a contestant and one of the contest's problems, as `Ann_2.py` or `Ann/2.py` does";

/// The folder or zip that the contestants' work lies in.
pub struct Submissions {
    pub path: PathBuf,
    tree: Tree,
    encoding: Option<Encoding>,
    outputs: BTreeMap<usize, OutputNames>,
}

impl Submissions {
    /// Zips are unpacked under `scratch`, which must outlive the attempts.
    /// The folders `apart` are the judge's own, should they lie among the submissions.
    pub fn open(
        path: &Path,
        scratch: &Path,
        apart: &[&Path],
        encoding: Option<Encoding>,
    ) -> Result<Self, StoreError> {
        Ok(Self {
            path: path.to_owned(),
            tree: tree::read(path, scratch, apart, encoding)?,
            encoding,
            outputs: BTreeMap::new(),
        })
    }

    /// From now on, outputs are taken in for those of the contest's `problems` that are output-only.
    pub fn expect_outputs(&mut self, problems: &[Problem]) {
        let wanted = problems
            .iter()
            .enumerate()
            .filter(|(_, problem)| problem.output_only);
        self.outputs = wanted
            .map(|(index, problem)| (index, OutputNames::of(problem)))
            .collect();
    }

    /// `ids` are those of the contest's problems, in order.
    pub fn take_in(
        &self,
        contest: &Contest,
        ids: &[String],
        languages: &Languages,
    ) -> Result<Intake, InputError> {
        let context = IntakeContext {
            naming: Naming::new(ids),
            languages,
            encoding: self.encoding,
            outputs: &self.outputs,
        };
        let layouts = contest.layouts.iter().map(|text| Layout::parse(text));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        let (root, mut intake) = (&self.tree.root, Intake::default());
        for note in &self.tree.notes {
            intake.warn(note);
        }
        let mut unowned = Vec::new();
        if let Some(table) =
            SubmissionTable::find(root.children(), &self.path, &context, &mut unowned)
        {
            table.take_in(contest, &context, &mut intake)?;
            if !layouts.is_empty() {
                intake
                    .warn("the layout is not used, since submissions.csv says whose each file is");
            }
        } else {
            let reading = layouts::read((root, &self.path), &layouts, &context, &mut intake)?;
            unowned = reading.unowned;
            let mut doubts = Vec::new();
            for contestant in contestants::gather(reading.claims, &context, &mut intake) {
                take_by_names(contestant, &context, &mut intake, &mut doubts);
            }
            if let Some(first) = doubts.first() {
                let count = doubts.len();
                intake.warn(format!("{first} (files with two such numbers: {count})"));
            }
        }
        let reason = if layouts.is_empty() {
            UNOWNED
        } else {
            placing::MISFIT
        };
        for leaf in unowned.iter().flat_map(|node| files::flatten(node, None)) {
            let reason = leaf.fault(&context).unwrap_or(reason.into());
            intake.leave_out(&leaf.shown, None, reason);
        }
        mark_lost_work(root, &mut intake);
        intake.sort();
        if intake.attempts.is_empty() {
            return Err(self.nothing_to_judge(&intake.left_out));
        }
        Ok(intake)
    }

    fn nothing_to_judge(&self, left_out: &[LeftOut]) -> InputError {
        let mut cause =
            "it holds no solution to judge, such as `Ann/task2.py` or `Ann_2.py`".to_owned();
        for left in left_out.iter().take(MOST_EXAMPLES) {
            cause += &format!("\n  {}: {}", one_line(&left.file), left.reason);
        }
        if left_out.len() > MOST_EXAMPLES {
            cause += &format!("\n  and {} more", left_out.len() - MOST_EXAMPLES);
        }
        InputError::new(&self.path, cause)
    }
}

/// Marks those who had a damaged file or an unopened archive left out.
/// A damaged zip with no owner may be a whole assignment's download, so it marks everybody.
fn mark_lost_work(root: &Node, intake: &mut Intake) {
    let owners = (intake.left_out.iter()).map(|left| (&left.file, left.contestant.as_ref()));
    let owners = HashMap::<_, _>::from_iter(owners);
    let (mut losers, mut is_anybodys) = (HashSet::new(), false);
    for leaf in files::flatten(root, None).into_iter().filter(Leaf::is_lost) {
        match owners.get(&leaf.shown) {
            Some(Some(owner)) => _ = losers.insert(*owner),
            Some(None) => is_anybodys |= files::extension(&leaf.shown) == "zip",
            None => {}
        }
    }
    for sender in &mut intake.contestants {
        sender.has_lost_work |= is_anybodys || losers.contains(&sender.title);
    }
}

/// Takes each of a contestant's programs for the problem that its name tells. A name that fits another too goes to `doubts`.
fn take_by_names(
    contestant: Contestant,
    context: &IntakeContext,
    intake: &mut Intake,
    doubts: &mut Vec<String>,
) {
    let (mut leaves, mut sender) = (contestant.leaves(), contestant.sender);
    let title = sender.title.as_str();
    let outputs = outputs::take(title, &mut leaves, context);
    let sources = files::sources(leaves, context, |file, reason| {
        intake.leave_out(file, Some(title), reason)
    });
    let mut placed = placing::place(&sources, &sender.name, &context.naming);
    for place in &mut placed {
        let is_answered =
            |place: &Placement| outputs.iter().any(|own| own.problem == place.problem);
        if place.as_ref().is_ok_and(is_answered) {
            *place = Err("its problem takes outputs, and those are judged".into());
        }
    }
    let places: Vec<_> = placed.iter().map(|place| place.as_ref().ok()).collect();
    let programs = programs::find(&sources, &places);
    let used: HashSet<usize> = programs.iter().flat_map(|p| &p.files).copied().collect();
    for (index, (source, place)) in sources.iter().zip(placed).enumerate() {
        if !used.contains(&index) {
            let reason = place.err().filter(|_| source.language.is_some());
            let reason = reason.unwrap_or("no solution uses it".into());
            intake.leave_out(&source.shown, Some(title), reason);
        }
    }
    let mut by_problem: BTreeMap<_, Vec<SubmissionFiles>> = BTreeMap::new();
    for program in &programs {
        let files = SubmissionFiles::new(title, program, &sources);
        let (entry, naming) = (&sources[program.entry], &context.naming);
        let rival = naming
            .rival(
                &(entry.stem.clone() + &entry.provenance.dropped_mark),
                program.problem,
            )
            .filter(|_| entry.provenance.problem.is_none());
        doubts.extend(rival.map(|rival| {
            let (taken, rival) = (naming.list(&[program.problem]), naming.list(&[rival]));
            format!(
                "{} is judged for {taken}; its name fits {rival} too",
                one_line(&entry.shown)
            )
        }));
        // Runs, and files of different times, are attempts in their own right.
        let attempt = (
            entry.provenance.is_run.then_some(program.entry),
            &entry.provenance.time,
        );
        let versions = by_problem.entry((program.problem, attempt)).or_default();
        if versions.len() < MOST_VERSIONS {
            versions.push(files);
        } else {
            let reason = format!("only the first {MOST_VERSIONS} files for one problem are judged");
            intake.leave_out(&files.name, Some(title), reason);
        }
    }
    let times = Vec::from_iter(outputs.iter().map(|files| files.written_time.clone()));
    for (files, time) in outputs.into_iter().zip(&times) {
        by_problem
            .entry((files.problem, (None, time)))
            .or_default()
            .push(files);
    }
    // Nothing tells which of two files for one problem was meant, so each is an attempt.
    for ((problem, _), versions) in by_problem {
        if versions.len() > 1 {
            let names: Vec<&str> = versions.iter().map(|files| files.name.as_str()).collect();
            let (count, names) = (names.len(), names.join(", "));
            let message = format!(
                "{title} sent {count} solutions; all are judged and the best counts: {names}"
            );
            intake.warnings.push((Some(problem), message));
        }
        intake.attempts.extend(versions);
    }
    sender.has_lost_work = sources.iter().any(|source| source.is_unreadable);
    intake.contestants.push(sender);
}
