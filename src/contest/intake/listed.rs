//! Takes in the attempts that `submissions.csv` lists.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::IntakeContext;
use super::files::{self, SubmittedFile};
use super::placing::Placement;
use super::table::{self, Row};
use super::times::{self, Start};
use super::tree::{Node, NodeKind, zip_stem};
use super::words::fold;
use super::wrapping::sole_holder;
use super::{Attempt, Intake, programs};
use crate::model::{Contest, ContestScoring};
use crate::text::{InputError, TextReader};

const TABLE: &str = "submissions.csv";

/// The table and the files beside it.
pub struct SubmissionTable<'a> {
    table: &'a Node,
    /// The table's path, for errors.
    shown: PathBuf,
    nodes: &'a [Node],
}

/// Every node under the table's folder, by its folded path from there, with the folder that holds it.
struct Index<'a>(HashMap<String, Vec<Found<'a>>>);

#[derive(Clone, Copy)]
struct Found<'a> {
    node: &'a Node,
    parent: Option<&'a Node>,
}

impl<'a> SubmissionTable<'a> {
    /// Looks through wrapping folders; what lay beside them goes to `aside`.
    pub fn find(
        mut nodes: &'a [Node],
        root: &Path,
        context: &IntakeContext,
        aside: &mut Vec<&'a Node>,
    ) -> Option<Self> {
        loop {
            let is_table =
                |node: &&Node| node.name.eq_ignore_ascii_case(TABLE) && !node.is_folder();
            if let Some(table) = nodes.iter().find(is_table) {
                let shown = root.join(&table.shown);
                return Some(Self {
                    table,
                    shown,
                    nodes,
                });
            }
            // A table in one contestant's folder has no say over the others.
            let only = sole_holder(nodes, context)?;
            aside.extend(nodes.iter().filter(|node| !std::ptr::eq(*node, only)));
            nodes = only.children();
        }
    }

    pub fn take_in(
        &self,
        contest: &Contest,
        context: &IntakeContext,
        intake: &mut Intake,
    ) -> Result<(), InputError> {
        let NodeKind::File(path) = &self.table.kind else {
            return Err(InputError::new(&self.shown, "this is not a regular file"));
        };
        let reader = TextReader::new(context.encoding);
        let mut rows = table::read(path, &self.shown, &reader)?;
        let notes = reader.warnings().into_iter();
        intake.warnings.extend(notes.map(|note| (None, note)));
        unify_names(&mut rows, intake);
        let times = self.times(&rows, contest)?;
        warn_of_assumed_start(&rows, contest, intake);
        let mut index = Index(HashMap::new());
        index.add(self.nodes, None, "");
        let found: Vec<Option<Found>> = rows.iter().map(|row| index.look_up(row)).collect();
        let mut taker = Taker {
            listed: found
                .iter()
                .flatten()
                .map(|f| f.node.shown.as_str())
                .collect(),
            seen: HashSet::from([self.table.shown.clone()]),
            context,
            intake,
        };
        let naming = context
            .naming
            .for_owner("", rows.iter().map(|row| row.problem.as_str()));
        for ((row, found), time) in rows.iter().zip(&found).zip(times) {
            let mention = naming.mention(row.problem.trim_end_matches(".0"));
            let problem = mention
                .and_then(|mention| mention.problem())
                .ok_or_else(|| {
                    let cause = format!("`{}` names no one problem of the contest", row.problem);
                    let error = InputError::new(&self.shown, cause).at_line(row.line);
                    error.suggest(&row.problem, naming.ids.iter().map(String::as_str))
                })?;
            taker.take(row, problem, time, *found);
        }
        self.leave_out_unlisted(&taker.seen, context, taker.intake);
        Ok(())
    }

    fn times(&self, rows: &[Row], contest: &Contest) -> Result<Vec<Option<Duration>>, InputError> {
        let start = contest
            .start
            .as_deref()
            .map(Start::parse)
            .transpose()
            .map_err(|cause| {
                InputError::new(
                    "judge.toml",
                    format!("the start of contest `{}`: {cause}", contest.id),
                )
            })?;
        let typed: Vec<&str> = rows.iter().map(|row| row.time.as_str()).collect();
        times::since_start(&typed, start, contest.scoring == ContestScoring::Icpc)
            .map_err(|(index, cause)| InputError::new(&self.shown, cause).at_line(rows[index].line))
    }

    fn leave_out_unlisted(
        &self,
        seen: &HashSet<String>,
        context: &IntakeContext,
        intake: &mut Intake,
    ) {
        let known: HashMap<String, String> = intake
            .contestants
            .iter()
            .map(|c| (fold(c), c.clone()))
            .collect();
        let own_folder = |node: &Node| known.get(&fold(&node.name)).filter(|_| node.is_folder());
        let is_by_contestant = self.nodes.iter().any(|node| own_folder(node).is_some());
        for node in self.nodes {
            let items = files::flatten(node, &node.name);
            let is_untouched =
                node.is_folder() && !items.iter().any(|item| seen.contains(&item.shown));
            let owner =
                own_folder(node).or((is_by_contestant && is_untouched).then_some(&node.name));
            intake.contestants.extend(owner.cloned());
            for item in items.iter().filter(|item| !seen.contains(&item.shown)) {
                let reason = item
                    .fault(context)
                    .unwrap_or(format!("{TABLE} doesn't list it"));
                intake.leave_out(&item.shown, owner.map(String::as_str), reason);
            }
        }
    }
}

/// Those who solved equally many gain equally from a later start, so the ranks hold.
fn warn_of_assumed_start(rows: &[Row], contest: &Contest, intake: &mut Intake) {
    let lacks_start = contest.scoring == ContestScoring::Icpc && contest.start.is_none();
    if lacks_start && rows.iter().any(|row| times::is_date(&row.time)) {
        let message = "the contest has no start, so minutes count from the earliest attempt; the ranks are the same, \
            but for true penalties add a line like `start = \"2026-03-01 10:00\"` to it in judge.toml";
        intake.warnings.push((None, message.into()));
    }
}

/// `ann` and `Ann` in one table are one person.
fn unify_names(rows: &mut [Row], intake: &mut Intake) {
    let (mut spellings, mut told) = (HashMap::new(), HashSet::new());
    for row in rows {
        let key = fold(&row.contestant)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let first = spellings
            .entry(key)
            .or_insert_with(|| row.contestant.clone());
        let typed = std::mem::replace(&mut row.contestant, first.clone());
        if typed != *first && told.insert(typed.clone()) {
            intake.warn_of_one_contestant(&typed, first);
        }
    }
}

impl<'a> Index<'a> {
    fn add(&mut self, nodes: &'a [Node], parent: Option<&'a Node>, prefix: &str) {
        for node in nodes {
            let key = format!("{prefix}{}", key(&node.name));
            self.add(node.children(), Some(node), &format!("{key}/"));
            self.0.entry(key).or_default().push(Found { node, parent });
        }
    }

    /// From the table's folder or the contestant's; in any case, where only one file fits.
    fn look_up(&self, row: &Row) -> Option<Found<'a>> {
        let typed = row.file.replace('\\', "/");
        let typed = typed.trim_start_matches("./").trim_end_matches('/');
        [typed.to_owned(), format!("{}/{typed}", row.contestant)]
            .iter()
            .find_map(|path| {
                let parts: Vec<String> = path.split('/').map(key).collect();
                match &self.0.get(&parts.join("/"))?[..] {
                    [only] => Some(*only),
                    several => several
                        .iter()
                        .find(|found| found.node.shown.ends_with(path))
                        .copied(),
                }
            })
    }
}

fn key(name: &str) -> String {
    fold(zip_stem(name).unwrap_or(name))
}

struct Taker<'a> {
    /// What the rows name.
    listed: HashSet<&'a str>,
    /// The files that were taken or left out.
    seen: HashSet<String>,
    context: &'a IntakeContext<'a>,
    intake: &'a mut Intake,
}

impl Taker<'_> {
    /// A row names a file, or a folder or zip with a project.
    fn take(&mut self, row: &Row, problem: usize, time: Option<Duration>, found: Option<Found>) {
        let (owner, line) = (row.contestant.as_str(), row.line);
        self.intake.contestants.push(owner.to_owned());
        let Some(found @ Found { node, .. }) = found else {
            let reason = format!(
                "line {line} of {TABLE} lists it, but there is no such file inside the table's folder; paths count from there"
            );
            return self.intake.leave_out(&row.file, Some(owner), reason);
        };
        let mut items = files::flatten(node, "");
        let own: HashSet<String> = items.iter().map(|item| item.shown.clone()).collect();
        items.extend(self.neighbours(found, owner));
        let sources = files::sources(items, self.context, |file, reason| {
            if own.contains(file) && self.seen.insert(file.to_owned()) {
                self.intake.leave_out(file, Some(owner), reason);
            }
        });
        let place = |source: &files::SourceFile| match own.contains(&source.shown) {
            true => Ok(Placement {
                problem,
                project: node.is_folder().then(Vec::new),
                is_named: !node.is_folder(),
            }),
            false => Err(String::new()),
        };
        match &programs::find(&sources, &sources.iter().map(place).collect::<Vec<_>>())[..] {
            [] => {}
            [program] => {
                self.seen.extend(
                    program
                        .files
                        .iter()
                        .map(|file| sources[*file].shown.clone()),
                );
                let mut attempt = Attempt::new(owner, program, &sources);
                attempt.time = time;
                self.intake.attempts.push(attempt);
            }
            several => {
                let reason = format!(
                    "it holds {} programs; name one on line {line} of {TABLE}",
                    several.len()
                );
                self.intake.leave_out(&node.shown, Some(owner), reason);
                self.seen.extend(own);
            }
        }
    }

    /// Only in the contestant's own folder can the unlisted files beside a source be its headers and modules.
    fn neighbours(&self, found: Found, owner: &str) -> Vec<SubmittedFile> {
        let is_own = |parent: &&Node| parent.shown.split('/').any(|part| key(part) == fold(owner));
        let parent = found
            .parent
            .filter(is_own)
            .filter(|_| !found.node.is_folder());
        let is_spare =
            |other: &&Node| !other.is_folder() && !self.listed.contains(other.shown.as_str());
        let spare = parent.into_iter().flat_map(Node::children).filter(is_spare);
        spare.flat_map(|other| files::flatten(other, "")).collect()
    }
}
