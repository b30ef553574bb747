//! Self-contained pages. They need no script but to sort a table: views switch by `:target`, tests
//! open as `details`, and a test's files are a popover that all solutions share.

mod board;
mod overview;
mod pane;
mod plot;
mod submission;

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use askama::Template;
use overview::{Item, Notice, Table};
use pane::Popover;
use submission::{Depth, PageContext, SubmissionView};

pub use self::overview::FEEDBACK_FOLDER;
use super::{by_problem, standings, words};
use crate::model::{Audience, Judgement, Report, Standing, Standings};
use crate::text::one_line;

/// With more results than this, a page lists only each solution's first failures.
const MOST_TESTS_IN_FULL: usize = 30_000;

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    title: String,
    /// The first is the headline.
    summary: Vec<String>,
    /// Set on a contestant's page.
    file_name: Option<&'a str>,
    interrupted: bool,
    tables: Vec<Table>,
    notices: Vec<Notice>,
    /// With their indices in the report.
    judgements: Vec<(usize, &'a Judgement)>,
    context: PageContext<'a>,
}

impl Page<'_> {
    /// All on one screen, rather than a view each.
    fn is_stacked(&self) -> bool {
        self.file_name.is_some() || self.judgements.len() <= 1
    }

    /// Made one at a time, so that a large contest is never whole in memory.
    fn submissions(&self) -> impl Iterator<Item = SubmissionView> {
        let judgements = self.judgements.iter();
        judgements.map(|(index, judgement)| SubmissionView::of(*index, judgement, &self.context))
    }

    fn popovers(&self) -> Vec<Popover> {
        self.context.popovers(&self.judgements)
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        Template::write_into(self, &mut out)?;
        out.flush()
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_index(report, &[], out)
}

/// The report, with links to `pages`: the contestants' own, in the standings' order.
pub fn write_index(report: &Report, pages: &[String], out: &mut dyn Write) -> io::Result<()> {
    let problems = by_problem(report);
    let (title, tables) = match (&report.standings, &problems[..]) {
        (Some(table), _) => (title(table), vec![Table::standings(table, pages)]),
        (None, [only]) => (overview::name(only[0].1), vec![Table::solutions(only)]),
        (None, all) => {
            let titled = |one: &Vec<_>| Table::solutions(one).titled(overview::name(one[0].1));
            ("Results".to_owned(), all.iter().map(titled).collect())
        }
    };
    let tests: usize = report.judgements.iter().map(|j| j.tests.len()).sum();
    let depth = match tests {
        ..=MOST_TESTS_IN_FULL => Depth::EveryTest,
        _ => Depth::FirstFailures,
    };
    let judgements: Vec<_> = report.judgements.iter().enumerate().collect();
    let page = Page {
        title,
        summary: vec![words::outcome(report), words::effort(report)],
        file_name: None,
        interrupted: report.interrupted,
        tables,
        notices: overview::notices(report),
        context: PageContext::new(report, &judgements, Audience::Jury, depth),
        judgements,
    };
    page.write(out)
}

/// Writes pages that each hold one contestant's work and nobody else's.
pub struct FeedbackPages<'a> {
    report: &'a Report,
    standings: &'a Standings,
    audience: Audience,
    work: HashMap<&'a str, Vec<(usize, &'a Judgement)>>,
}

impl<'a> FeedbackPages<'a> {
    pub fn new(report: &'a Report, standings: &'a Standings, audience: Audience) -> Self {
        let mut work: HashMap<&str, Vec<_>> = HashMap::new();
        for (index, judgement) in report.judgements.iter().enumerate() {
            if let Some(contestant) = &judgement.contestant {
                work.entry(contestant).or_default().push((index, judgement));
            }
        }
        let place = |j: &Judgement| standings.problems.iter().position(|id| *id == j.problem.id);
        for judgements in work.values_mut() {
            judgements.sort_by_key(|(_, judgement)| place(judgement));
        }
        Self {
            report,
            standings,
            audience,
            work,
        }
    }

    pub fn write(&self, row: &Standing, file_name: &str, out: &mut dyn Write) -> io::Result<()> {
        let own = self.work.get(&*row.contestant).into_iter().flatten();
        let seen = Vec::from_iter(own.map(|(index, own)| (*index, own.seen_by(self.audience))));
        let judgements = Vec::from_iter(seen.iter().map(|(index, seen)| (*index, seen)));
        let left_out = self.report.left_out.iter();
        let left_out = left_out.filter(|left| left.contestant.as_ref() == Some(&row.contestant));
        let notice = Notice::of("Files left out", left_out.map(Item::left_out));
        let page = Page {
            title: one_line(&row.contestant),
            summary: vec![self.headline(row), title(self.standings)],
            file_name: Some(file_name),
            interrupted: self.report.interrupted,
            tables: vec![Table::own_results(self.standings, row, self.report)],
            notices: notice.into_iter().collect(),
            context: PageContext::new(self.report, &judgements, self.audience, Depth::EveryTest),
            judgements,
        };
        page.write(out)
    }

    fn headline(&self, row: &Standing) -> String {
        let totals = standings::totals(self.standings, row);
        let headings = standings::total_headings(self.standings).iter();
        let mut facts = vec![format!(
            "Rank {} of {}",
            row.rank,
            self.standings.rows.len()
        )];
        facts.extend(headings.zip(totals).map(|(a, b)| format!("{a}: {b}")));
        facts.join(" · ")
    }
}

/// Whether a file that begins with `head` was written by [`FeedbackPages`] under this name.
pub fn is_feedback_page(head: &str, file_name: &str) -> bool {
    head.contains(&format!(
        r#"<meta name="judge-feedback" content="{file_name}">"#
    ))
}

fn title(standings: &Standings) -> String {
    match standings.title.as_str() {
        "" => "Standings".to_owned(),
        title => one_line(title),
    }
}
