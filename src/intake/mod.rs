//! From a folder or zip of what contestants sent to their attempts. What is not taken is listed with its reason.

mod attempt;
mod claims;
mod contestants;
mod dates;
mod files;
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

use crate::archive::ArchiveError;
use crate::compile::Languages;
use crate::model::{Contest, LeftOut};
use crate::text::{Encoding, InputError, natural_order};
use contestants::Contestant;
use files::SourceFile;
use naming::Naming;
use programs::Program;
use tree::Node;

pub use attempt::Attempt;

/// Files of one contestant for one problem, where no table lists them.
const MOST_VERSIONS: usize = 20;

pub struct Submissions {
    path: PathBuf,
    nodes: Vec<Node>,
    encoding: Option<Encoding>,
    /// How names that are not UTF-8 were read.
    notes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Intake {
    /// Those who sent nothing usable too.
    pub contestants: Vec<String>,
    pub attempts: Vec<Attempt>,
    pub left_out: Vec<LeftOut>,
    /// What was taken in a way that the jury should know of, with the problem that it bears on.
    pub warnings: Vec<(Option<usize>, String)>,
}

struct Context<'a> {
    naming: Naming,
    languages: &'a Languages,
    encoding: Option<Encoding>,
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
        let context = Context {
            naming,
            languages,
            encoding: self.encoding,
        };
        let mut intake = Intake {
            warnings: self.notes.iter().map(|note| (None, note.clone())).collect(),
            ..Intake::default()
        };
        let mut aside = Vec::new();
        if let Some(listing) = listed::Listing::find(&self.nodes, &self.path, &context, &mut aside)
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
        Ok(intake)
    }
}

impl Intake {
    pub fn leave_out(&mut self, file: &str, contestant: Option<&str>, reason: impl Into<String>) {
        self.left_out.push(LeftOut {
            file: file.to_owned(),
            contestant: contestant.map(String::from),
            reason: reason.into(),
        });
    }

    fn warn_of_one_contestant(&mut self, name: &str, known: &str) {
        let message = format!("`{name}` and `{known}` are taken for one contestant");
        self.warnings.push((None, message));
    }

    fn leave_out_unowned(&mut self, node: &Node, context: &Context) {
        let unowned = "its name doesn't tell both a contestant and a problem, as `Ann_2.py` or `Ann/2.py` does";
        for item in files::flatten(node, &node.name) {
            self.leave_out(
                &item.shown,
                None,
                item.fault(context).unwrap_or(unowned.into()),
            );
        }
    }

    fn take_by_names(&mut self, contestant: Contestant, context: &Context) {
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
        let mut by_problem: BTreeMap<usize, Vec<Program>> = BTreeMap::new();
        for program in programs {
            by_problem.entry(program.problem).or_default().push(program);
        }
        for versions in by_problem.values() {
            self.take_versions(&title, versions, &sources);
        }
        self.contestants.push(title);
    }

    /// Nothing tells which of two files for one problem was meant, so each is an attempt.
    fn take_versions(&mut self, contestant: &str, versions: &[Program], sources: &[SourceFile]) {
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
