//! One solution's view, made from its judgement as the page's audience may see it.

use std::collections::{BTreeMap, HashMap};

use super::overview;
use super::pane::{Pane, PassView, Popover, Window};
use super::plot::Plot;
use crate::model::{
    Audience, GroupScore, Judgement, Objective, Points, Preview, Report, TestRecord, Verdict,
};
use crate::report::words;
use crate::text::{counted, one_line, printable};

/// Under [`Depth::FirstFailures`].
const FAILURES_LISTED: usize = 3;
/// Links to other attempts, on each side of this one.
const ATTEMPTS_LINKED: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    EveryTest,
    /// A few failures, the first with its evidence.
    FirstFailures,
}

/// What a page's views have in common.
pub struct PageContext<'a> {
    report: &'a Report,
    audience: Audience,
    depth: Depth,
    /// Indices of the judgements of each contestant on each problem.
    attempts: HashMap<(&'a str, &'a str), Vec<usize>>,
}

pub struct SubmissionView {
    pub index: usize,
    pub title: String,
    pub verdict: Verdict,
    pub points: String,
    pub facts: String,
    pub attempts: Vec<Attempt>,
    /// Each with the verdict whose colour it takes.
    pub remarks: Vec<(Verdict, String)>,
    pub message: String,
    pub repeat: Option<String>,
    pub groups: Vec<(Verdict, String)>,
    pub plot: Option<Plot>,
    pub tests: Vec<Row>,
    /// What the list of tests leaves out.
    pub caveat: Option<String>,
}

pub struct Attempt {
    pub index: usize,
    pub number: usize,
    pub verdict: Verdict,
}

pub struct Row {
    pub name: String,
    pub verdict: Verdict,
    pub points: String,
    /// Of each pass.
    pub time: String,
    pub memory: String,
    pub message: String,
    pub popover: Option<String>,
    pub passes: Vec<PassView>,
    pub diff: Option<Window>,
    pub is_open: bool,
}

impl<'a> PageContext<'a> {
    pub fn new(
        report: &'a Report,
        judgements: &[(usize, &'a Judgement)],
        audience: Audience,
        depth: Depth,
    ) -> Self {
        let mut attempts: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, judgement) in judgements {
            if let Some(key) = attempts_key(judgement) {
                attempts.entry(key).or_default().push(*index);
            }
        }
        Self {
            report,
            audience,
            depth,
            attempts,
        }
    }

    /// Those of the tests that these judgements' rows open, each once.
    pub fn popovers(&self, judgements: &[(usize, &Judgement)]) -> Vec<Popover> {
        let mut popovers = BTreeMap::new();
        for (_, judgement) in judgements {
            for record in self.listed(judgement) {
                let Some((id, preview)) = self.preview(judgement, record) else {
                    continue;
                };
                popovers.entry(id).or_insert_with_key(|id| Popover {
                    id: id.clone(),
                    title: one_line(&judgement.test(record).name),
                    panes: Pane::of_preview(preview, judgement.problem.board),
                });
            }
        }
        popovers.into_values().collect()
    }

    fn listed<'j>(&self, judgement: &'j Judgement) -> Vec<&'j TestRecord> {
        match self.depth {
            Depth::EveryTest => judgement.tests.iter().collect(),
            Depth::FirstFailures => judgement.failures().take(FAILURES_LISTED).collect(),
        }
    }

    fn shows_data(&self, judgement: &Judgement, record: &TestRecord) -> bool {
        self.audience.sees_data_of(judgement.test(record))
    }

    /// With the id of its popover.
    fn preview(&self, judgement: &Judgement, record: &TestRecord) -> Option<(String, &Preview)> {
        let mut problems = self.report.previews.iter().enumerate();
        let (place, (_, tests)) = problems.find(|(_, (id, _))| **id == judgement.problem.id)?;
        let preview = tests.get(&record.test)?;
        let shown = self.shows_data(judgement, record);
        shown.then(|| (format!("t{place}-{}", record.test), preview))
    }

    fn attempts(&self, index: usize, judgement: &Judgement) -> Vec<Attempt> {
        let all = attempts_key(judgement).and_then(|key| self.attempts.get(&key));
        let Some(all) = all.filter(|all| all.len() > 1) else {
            return Vec::new();
        };
        let own = all.partition_point(|other| *other < index);
        let near = all.iter().enumerate();
        let near = near.skip(own.saturating_sub(ATTEMPTS_LINKED));
        let attempt = |(place, &index): (usize, &usize)| Attempt {
            index,
            number: place + 1,
            verdict: self.report.judgements[index].verdict,
        };
        near.take(2 * ATTEMPTS_LINKED + 1).map(attempt).collect()
    }

    fn caveat(&self, judgement: &Judgement) -> Option<String> {
        let mut records = judgement.tests.iter();
        if self.depth == Depth::FirstFailures && !judgement.tests.is_empty() {
            let failed = judgement.failures().count();
            let tests = counted(judgement.tests.len(), "test");
            Some(format!(
                "{failed} of {tests} failed. A report this large lists only the first failures."
            ))
        } else {
            let hides = records.any(|record| !self.shows_data(judgement, record));
            hides.then(|| "Only the samples show their data; the other tests are hidden.".into())
        }
    }
}

fn attempts_key(judgement: &Judgement) -> Option<(&str, &str)> {
    Some((judgement.contestant.as_ref()?, &judgement.problem.id))
}

impl SubmissionView {
    pub fn of(index: usize, judgement: &Judgement, context: &PageContext) -> Self {
        let is_jury = context.audience == Audience::Jury;
        let (title, subject) = match &judgement.contestant {
            Some(name) if is_jury => (one_line(name), Some(overview::name(judgement))),
            Some(_) => (overview::name(judgement), None),
            None => (
                one_line(&judgement.solution),
                Some(overview::name(judgement)),
            ),
        };
        let file = judgement.contestant.as_ref().map(|_| &judgement.solution);
        let facts = [
            subject,
            file.map(one_line),
            judgement.language.as_ref().map(one_line),
            Some(words::limits(&judgement.limits)),
            (judgement.problem.objective == Objective::Min).then(|| words::LOWEST_WINS.into()),
        ];
        Self {
            index,
            title,
            verdict: judgement.verdict,
            points: words::points(judgement),
            facts: Vec::from_iter(facts.into_iter().flatten()).join(" · "),
            attempts: context.attempts(index, judgement),
            remarks: remarks(judgement),
            message: match judgement.is_decided_by_test() {
                true => String::new(),
                false => printable(judgement.message.trim_end()),
            },
            repeat: judgement.repeat.as_ref().map(one_line),
            groups: groups(judgement),
            plot: Plot::of(judgement),
            tests: rows(judgement, context),
            caveat: context.caveat(judgement),
        }
    }
}

fn groups(judgement: &Judgement) -> Vec<(Verdict, String)> {
    if judgement.groups.len() < 2 || judgement.is_incomplete() {
        return Vec::new();
    }
    let label = |group: &GroupScore| {
        let label = format!("{}: {}", one_line(&group.name), group.grade);
        if group.max_points != Some(Points::ZERO) {
            return Some((
                group.grade,
                format!("{label} {}", words::group_points(judgement, group)),
            ));
        }
        (group.grade != Verdict::Skipped).then_some((group.grade, label))
    };
    judgement.groups.iter().filter_map(label).collect()
}

fn remarks(judgement: &Judgement) -> Vec<(Verdict, String)> {
    let mut remarks = Vec::new();
    if judgement.is_incomplete() {
        let remark = "Not judged: the judge or a jury program failed, not this solution.";
        remarks.push((Verdict::JudgeError, remark.to_owned()));
    }
    if let Some(fulfilment) = &judgement.expectation {
        remarks.push(match words::unmet(judgement) {
            Some(unmet) => (Verdict::WrongAnswer, unmet),
            None => (
                Verdict::Accepted,
                format!("as expected: {}", fulfilment.expected),
            ),
        });
    }
    remarks.extend(words::round_trip(judgement).map(|count| (judgement.verdict, count)));
    remarks.extend(
        judgement
            .notes
            .iter()
            .map(|note| (Verdict::Skipped, note.clone())),
    );
    let escaped = |(tone, text): (Verdict, String)| (tone, printable(text));
    remarks.into_iter().map(escaped).collect()
}

fn rows(judgement: &Judgement, context: &PageContext) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut is_first = true;
    for record in context.listed(judgement) {
        let mut row = Row::figures(judgement, record);
        row.popover = context.preview(judgement, record).map(|(id, _)| id);
        let result = &record.result;
        row.message = printable(result.message.trim_end());
        let has_room = is_first || context.depth == Depth::EveryTest;
        if let Some(evidence) = result.evidence().filter(|_| has_room) {
            row.passes = PassView::all(evidence, &result.passes, judgement.problem.board);
            row.diff = evidence.diff.as_ref().map(Window::of);
            row.is_open = std::mem::take(&mut is_first);
        }
        rows.push(row);
    }
    rows
}

impl Row {
    fn figures(judgement: &Judgement, record: &TestRecord) -> Self {
        let (test, result) = (judgement.test(record), &record.result);
        let times: Vec<_> = result.passes.iter().copied().map(words::time).collect();
        let lost = result.verdict.is_failure() && test.points != Points::ZERO;
        let scores = record.points != Points::ZERO || lost;
        let scores = scores && result.verdict != Verdict::JudgeError;
        Self {
            name: one_line(&test.name),
            verdict: result.verdict,
            points: String::from_iter(scores.then(|| record.points.to_string())),
            memory: String::from_iter(times.first().map(|_| words::memory(result.usage()))),
            time: times.join(", "),
            message: String::new(),
            popover: None,
            passes: Vec::new(),
            diff: None,
            is_open: false,
        }
    }

    pub fn has_evidence(&self) -> bool {
        !self.passes.is_empty() || self.diff.is_some()
    }
}
