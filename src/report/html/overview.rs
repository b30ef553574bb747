//! A page's first screen: its tables, and the lists under them.

use super::plot::Bars;
use crate::model::{
    self, ChangeKind, Judgement, LeftOut, Objective, Report, Severity, Standing, Standings, Verdict,
};
use crate::report::standings::{self, StandingsEntry};
use crate::report::words;
use crate::text::{one_line, printable, shorten};

#[derive(Default)]
pub struct Table {
    pub title: Option<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    pub footnotes: Vec<String>,
}

pub struct Column {
    pub heading: String,
    pub is_text: bool,
    /// The `aria-sort` order that the first click gives.
    pub first_order: &'static str,
}

#[derive(Default)]
pub struct Cell {
    pub text: String,
    /// Words for the style sheet.
    pub class: &'static str,
    /// What it sorts by, if not its text.
    pub key: Option<f64>,
    /// The index of the judgement that it opens.
    pub opens: Option<usize>,
    /// Leaving that judgement's view comes back here.
    pub is_anchor: bool,
    pub link: Option<String>,
    pub strip: Option<Bars>,
}

/// A titled list.
pub struct Notice {
    pub title: &'static str,
    pub items: Vec<Item>,
}

pub struct Item {
    /// A word in the colour of a verdict.
    pub label: Option<(&'static str, Verdict)>,
    pub subject: String,
    pub text: String,
}

/// The problem's title, or else its id.
pub fn name(judgement: &Judgement) -> String {
    let problem = &judgement.problem;
    one_line(if problem.title.is_empty() {
        &problem.id
    } else {
        &problem.title
    })
}

impl Column {
    fn text(heading: &str) -> Self {
        Self {
            is_text: true,
            ..Self::low_first(heading)
        }
    }

    fn low_first(heading: &str) -> Self {
        Self {
            first_order: "ascending",
            ..Self::high_first(heading)
        }
    }

    fn best_first(heading: &str, objective: Objective) -> Self {
        match objective {
            Objective::Max => Self::high_first(heading),
            Objective::Min => Self::low_first(heading),
        }
    }

    fn high_first(heading: &str) -> Self {
        Self {
            heading: one_line(heading),
            is_text: false,
            first_order: "descending",
        }
    }
}

impl Cell {
    fn text(text: &str) -> Self {
        Self {
            text: one_line(text),
            class: "text",
            ..Self::default()
        }
    }

    fn number(text: impl ToString, key: f64) -> Self {
        Self {
            text: text.to_string(),
            key: Some(key),
            ..Self::default()
        }
    }

    fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    fn opening(self, judgement: usize) -> Self {
        Self {
            opens: Some(judgement),
            is_anchor: true,
            ..self
        }
    }

    fn entry(standings: &Standings, cell: Option<&model::Cell>) -> Self {
        let Some(cell) = cell else {
            return Self::default();
        };
        let entry = StandingsEntry::of(standings, Some(cell));
        let key = match entry {
            StandingsEntry::Number(points) => Some(points.to_f64()),
            // The earlier it was solved, the higher.
            StandingsEntry::Attempts { solved, minute, .. } => {
                Some(f64::from(solved) * 1e9 - minute.unwrap_or(0) as f64)
            }
            StandingsEntry::Empty | StandingsEntry::NoScore | StandingsEntry::NotJudged => None,
        };
        Self {
            key,
            ..Self::text(&entry.to_string())
        }
        .class(standings::tone(cell).code())
        .opening(cell.judgement)
    }
}

impl Table {
    pub fn titled(self, title: String) -> Self {
        Self {
            title: Some(title),
            ..self
        }
    }

    pub fn standings(standings: &Standings, pages: &[String]) -> Self {
        let mut columns = vec![Column::low_first("Rank"), Column::text("Contestant")];
        let totals = standings::total_headings(standings).iter();
        columns.extend(totals.map(|heading| match *heading {
            "Penalty" => Column::low_first(heading),
            "Points" => Column::best_first(heading, standings.objective),
            _ => Column::high_first(heading),
        }));
        columns.extend(standings.problems.iter().map(|id| match standings.scoring {
            model::ContestScoring::Icpc => Column::high_first(id),
            _ => Column::best_first(id, standings.objective),
        }));
        let row = |(place, row)| standing(standings, row, pages.get(place));
        Self {
            title: None,
            columns,
            rows: standings.rows.iter().enumerate().map(row).collect(),
            footnotes: standings::footnotes(standings, &standings.rows),
        }
    }

    /// One contestant's row, a problem a line.
    pub fn own_results(standings: &Standings, row: &Standing, report: &Report) -> Self {
        let line = |(id, cell): (&String, &Option<model::Cell>)| {
            let judgement = cell.iter().find_map(|c| report.judgements.get(c.judgement));
            vec![
                Cell::text(&judgement.map_or(id.clone(), name)),
                Cell::text(judgement.map_or("nothing handed in", |j| j.verdict.in_words())),
                Cell::entry(standings, cell.as_ref()),
            ]
        };
        Self {
            title: None,
            columns: vec![
                Column::text("Problem"),
                Column::text("Verdict"),
                Column::high_first("Result"),
            ],
            rows: standings
                .problems
                .iter()
                .zip(&row.cells)
                .map(line)
                .collect(),
            footnotes: standings::footnotes(standings, std::slice::from_ref(row)),
        }
    }

    pub fn solutions(judgements: &[(usize, &Judgement)]) -> Self {
        let checked = judgements.iter().any(|(_, j)| j.expectation.is_some());
        let mut columns = vec![Column::text("Solution"), Column::text("Verdict")];
        columns.extend(checked.then(|| Column::text("Expected")));
        let objective = judgements.first().map(|(_, j)| j.problem.objective);
        columns.push(Column::best_first("Points", objective.unwrap_or_default()));
        columns.extend(["Time", "Memory", "Tests"].map(Column::high_first));
        let row = |(index, judgement): &(usize, &Judgement)| solution(*index, judgement, checked);
        Self {
            columns,
            rows: judgements.iter().map(row).collect(),
            ..Self::default()
        }
    }
}

fn standing(standings: &Standings, row: &Standing, page: Option<&String>) -> Vec<Cell> {
    let star = if row.is_provisional() { "*" } else { "" };
    let rank = Cell::number(format!("{star}{}", row.rank), row.rank as f64);
    let name = Cell {
        link: page.map(|page| format!("{FEEDBACK_FOLDER}/{page}")),
        ..Cell::text(&row.contestant)
    };
    let mut cells = vec![rank.class("rank"), name];
    for total in standings::totals(standings, row) {
        cells.push(Cell::number(format!("{star}{total}"), total.to_f64()).class("total"));
    }
    cells.extend(row.cells.iter().map(|c| Cell::entry(standings, c.as_ref())));
    cells
}

fn solution(index: usize, judgement: &Judgement, checked: bool) -> Vec<Cell> {
    let verdict = judgement.verdict.code();
    let mut cells = vec![
        Cell::text(&judgement.solution).opening(index),
        Cell {
            opens: Some(index),
            ..Cell::text(verdict).class(verdict)
        },
    ];
    cells.extend(checked.then(|| match &judgement.expectation {
        Some(e) if e.unmet.is_some() => {
            Cell::text(&format!("✗ {}", e.expected)).class("text unmet")
        }
        Some(e) => Cell::text(&format!("✓ {}", e.expected)),
        None => Cell::default(),
    }));
    cells.push(Cell {
        text: words::points(judgement),
        key: judgement.has_score().then(|| judgement.points.to_f64()),
        ..Cell::default()
    });
    if judgement.tests.is_empty() {
        cells.extend([(); 3].map(|()| Cell::default()));
        return cells;
    }
    let usage = judgement.usage();
    cells.push(Cell::number(words::time(usage), usage.cpu_us as f64));
    cells.push(Cell::number(words::memory(usage), usage.memory_kib as f64));
    cells.push(Cell {
        strip: Some(Bars::strip(judgement)),
        ..Cell::number("", judgement.failures().count() as f64)
    });
    cells
}

impl Notice {
    pub fn of(title: &'static str, items: impl Iterator<Item = Item>) -> Option<Self> {
        let items: Vec<Item> = items.collect();
        (!items.is_empty()).then_some(Self { title, items })
    }
}

impl Item {
    fn new(subject: &str, text: &str) -> Self {
        Self {
            label: None,
            subject: one_line(subject),
            text: printable(text.trim_end()),
        }
    }

    fn labelled(self, word: &'static str, tone: Verdict) -> Self {
        Self {
            label: Some((word, tone)),
            ..self
        }
    }

    pub fn left_out(left: &LeftOut) -> Self {
        Self::new(&left.file, &left.reason)
    }

    fn finding(finding: &model::Finding) -> Self {
        let tone = match finding.severity {
            Severity::Note => Verdict::Skipped,
            Severity::Warning => Verdict::Partial,
            Severity::Failure | Severity::Unusable => Verdict::WrongAnswer,
            Severity::JudgeError => Verdict::JudgeError,
        };
        Self::new(&finding.problem, &finding.message)
            .labelled(words::severity(finding.severity), tone)
    }

    fn change(change: &model::Change) -> Self {
        let tone = match change.kind {
            ChangeKind::Worse => Verdict::WrongAnswer,
            ChangeKind::Slower | ChangeKind::Missing => Verdict::Partial,
            ChangeKind::New => Verdict::Skipped,
            ChangeKind::Better => Verdict::Accepted,
        };
        Self::new(&words::changed_work(change), &change.message)
            .labelled(words::change_kind(change.kind), tone)
    }
}

pub fn notices(report: &Report) -> Vec<Notice> {
    let incomplete = report.judgements.iter().filter(|j| j.is_incomplete());
    let incomplete = incomplete.map(|judgement| {
        let why = shorten(&words::why_not_judged(judgement), 300);
        Item::new(&words::judged_work(judgement), &why)
    });
    let notes = report.judgements.iter().flat_map(|judgement| {
        let item = |note: &String| Item::new(&words::judged_work(judgement), note);
        judgement.notes.iter().map(item)
    });
    let changes = report.changes.iter().flatten().map(Item::change);
    let notices = [
        Notice::of("Not judged", incomplete),
        Notice::of("Findings", report.findings.iter().map(Item::finding)),
        Notice::of("Against the baseline", changes),
        Notice::of("Files left out", report.left_out.iter().map(Item::left_out)),
        Notice::of("Repairs and notes", notes),
    ];
    notices.into_iter().flatten().collect()
}

/// Where contestants' pages lie, beside the index.
pub const FEEDBACK_FOLDER: &str = "feedback";
