//! From a folder or zip of what contestants sent to their attempts. What is not taken is listed with its reason.

mod attempt;
mod claims;
mod contestants;
mod context;
mod dates;
mod files;
mod found;
mod listed;
mod naming;
mod placing;
mod programs;
mod table;
#[cfg(test)]
mod tests;
mod times;
mod tree;
mod words;
mod wrapping;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use self::context::IntakeContext;
use crate::archive::ArchiveError;
use crate::compile::Languages;
use crate::model::Contest;
use crate::text::{Encoding, InputError, natural_order, one_line};
use contestants::Contestant;
use files::SourceFile;
use naming::Naming;
use programs::SourceGroup;
use tree::Node;

pub use attempt::Attempt;
pub use found::Intake;

/// Files of one contestant for one problem, where no table lists them.
const MOST_VERSIONS: usize = 20;
/// How many left-out files explain that nothing can be judged.
const MOST_EXAMPLES: usize = 10;

pub struct Submissions {
    pub path: PathBuf,
    nodes: Vec<Node>,
    encoding: Option<Encoding>,
    /// How names that are not UTF-8 were read.
    notes: Vec<String>,
}

impl Submissions {
    /// Zips are unpacked under `scratch`, which must outlive the attempts.
    /// The folders `apart` are the judge's own, should they lie among the submissions.
    pub fn open(
        path: &Path,
        scratch: &Path,
        apart: &[&Path],
        encoding: Option<Encoding>,
    ) -> Result<Self, ArchiveError> {
        let (nodes, notes) = tree::read(path, scratch, apart, encoding)?;
        Ok(Self {
            path: path.to_owned(),
            nodes,
            encoding,
            notes,
        })
    }

    /// `ids` are those of the contest's problems, in order.
    pub fn take_in(
        &self,
        contest: &Contest,
        ids: &[String],
        languages: &Languages,
    ) -> Result<Intake, InputError> {
        let naming = Naming::new(ids);
        let context = IntakeContext {
            naming,
            languages,
            encoding: self.encoding,
        };
        let mut intake = Intake {
            warnings: self.notes.iter().map(|note| (None, note.clone())).collect(),
            ..Intake::default()
        };
        let mut aside = Vec::new();
        if let Some(listing) =
            listed::SubmissionTable::find(&self.nodes, &self.path, &context, &mut aside)
        {
            listing.take_in(contest, &context, &mut intake)?;
        } else {
            aside.clear();
            let nodes = wrapping::unwrap(&self.nodes, &context, &mut aside);
            for contestant in contestants::share_out(nodes, &context, &mut intake) {
                intake.take_by_names(contestant, &context);
            }
        }
        for node in aside {
            intake.leave_out_unowned(node, &context);
        }
        intake.contestants.sort_by(|a, b| natural_order(a, b));
        intake.contestants.dedup();
        let attempts = &mut intake.attempts;
        attempts.sort_by(|a, b| {
            natural_order(&a.contestant, &b.contestant)
                .then((a.problem, a.time).cmp(&(b.problem, b.time)))
        });
        intake
            .left_out
            .sort_by(|a, b| natural_order(&a.file, &b.file));
        self.require_attempts(&intake)?;
        Ok(intake)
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
        Err(InputError::new(&self.path, lines.join("\n  ")))
    }
}

impl Intake {
    fn leave_out_unowned(&mut self, node: &Node, context: &IntakeContext) {
        let unowned = "its name doesn't tell both a contestant and a problem, as `Ann_2.py` or `Ann/2.py` does";
        for item in files::flatten(node, &node.name) {
            self.leave_out(
                &item.shown,
                None,
                item.fault(context).unwrap_or(unowned.into()),
            );
        }
    }

    fn take_by_names(&mut self, contestant: Contestant, context: &IntakeContext) {
        let Contestant {
            name, title, items, ..
        } = contestant;
        let sources = files::sources(items, context, |file, reason| {
            self.leave_out(file, Some(&title), reason)
        });
        let places = placing::place(&sources, &name, &context.naming);
        let programs = programs::find(&sources, &places);
        let used: HashSet<usize> = programs.iter().flat_map(|p| &p.files).copied().collect();
        for (index, (source, place)) in sources.iter().zip(places).enumerate() {
            if !used.contains(&index) {
                let reason = place.err().filter(|_| source.language.is_some());
                self.leave_out(&source.shown, Some(&title), reason.unwrap_or(UNUSED.into()));
            }
        }
        let mut by_problem: BTreeMap<usize, Vec<SourceGroup>> = BTreeMap::new();
        for program in programs {
            by_problem.entry(program.problem).or_default().push(program);
        }
        for versions in by_problem.values() {
            self.take_versions(&title, versions, &sources);
        }
        self.contestants.push(title);
    }

    /// Nothing tells which of two files for one problem was meant, so each is an attempt.
    fn take_versions(
        &mut self,
        contestant: &str,
        versions: &[SourceGroup],
        sources: &[SourceFile],
    ) {
        let mut attempts = Vec::new();
        for program in versions {
            let attempt = Attempt::new(contestant, program, sources);
            if attempts.len() < MOST_VERSIONS {
                attempts.push(attempt);
            } else {
                let reason =
                    format!("only the first {MOST_VERSIONS} files for one problem are judged");
                self.leave_out(&attempt.name, Some(contestant), reason);
            }
        }
        if let [first, _, ..] = &attempts[..] {
            let names: Vec<&str> = attempts
                .iter()
                .map(|attempt| attempt.name.as_str())
                .collect();
            let (count, names) = (names.len(), names.join(", "));
            let message = format!(
                "{contestant} sent {count} solutions; all are judged and the best counts: {names}"
            );
            self.warnings.push((Some(first.problem), message));
        }
        self.attempts.extend(attempts);
    }
}

const UNUSED: &str = "no solution uses it";
