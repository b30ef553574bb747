//! One problem's results: a row for each solution, and in it a one-character mark for each test.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::style::{self, BAD, BOLD, DIM, DOUBTFUL, Field, GOOD, PLAIN, paint};
use crate::model::{DOUBTFUL_MARGIN, Judgement, Objective, TestOutline, TestRecord, Verdict};
use crate::report::phrases;
use crate::text::{counted, one_line, shorten};

/// The indent of marks that don't fit beside their solution.
const INDENT: &str = "     ";
/// Marks that would take more lines than this are summarised.
const MOST_LINES: usize = 2;

fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Accepted => '.',
        Verdict::WrongAnswer => 'W',
        Verdict::PresentationError => 'P',
        Verdict::Partial => '~',
        Verdict::TimeLimit => 'T',
        Verdict::MemoryLimit => 'M',
        Verdict::OutputLimit => 'O',
        Verdict::RuntimeError => 'R',
        Verdict::CompileError => 'C',
        Verdict::Skipped => '-',
        Verdict::JudgeError => '!',
    }
}

/// Explains the marks that the grids use, and no others.
pub fn legend(judgements: &[Judgement], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let records = judgements
        .iter()
        .flat_map(|judgement| judgement.tests.iter());
    let used = |verdict: &Verdict| records.clone().any(|r| r.result.verdict == *verdict);
    let verdicts = Verdict::ALL.into_iter().filter(used);
    let mut keys: Vec<_> = verdicts
        .map(|v| (style::of_verdict(v), mark(v), v.in_words()))
        .collect();
    for key in judgements.iter().filter_map(expectation_mark) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    let mut column = 0;
    for (style, mark, meaning) in &keys {
        if column + meaning.len() + 4 > width {
            writeln!(out)?;
            column = 0;
        }
        write!(out, "  {} {}", paint(*style, mark), paint(DIM, meaning))?;
        column += meaning.len() + 4;
    }
    if !keys.is_empty() {
        writeln!(out, "\n")?;
    }
    Ok(())
}

fn expectation_mark(judgement: &Judgement) -> Option<(anstyle::Style, char, &'static str)> {
    Some(match judgement.expectation.as_ref()?.unmet {
        None => (GOOD, '✓', "as expected"),
        Some(_) => (BAD.bold(), '✗', "not as expected"),
    })
}

pub fn write(judgements: &[&Judgement], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let Some(fullest) = judgements.iter().rev().max_by_key(|j| j.tests.len()) else {
        return Ok(());
    };
    let rows: Vec<_> = judgements.iter().map(|j| figures(j)).collect();
    let (lines, figures_width) = style::align(&rows);
    let layout = GridLayout::new(fullest, figures_width, width);
    heading(judgements, fullest, layout.tests_a_mark, out)?;
    let indent = layout.beside.map_or(INDENT.len(), |column| column + 2);
    let mut names = layout.group_names(fullest);
    // They stand once, straight above the first marks.
    let mut write_names = |out: &mut dyn Write| match names.take() {
        Some(names) => writeln!(out, "{:indent$}{}", "", paint(DIM, names)),
        None => Ok(()),
    };
    if layout.beside.is_some() {
        write_names(out)?;
    }
    for (judgement, line) in judgements.iter().zip(&lines) {
        let marks = layout.marks(judgement);
        let mut parts = marks.chunks(layout.room);
        match layout.beside.and_then(|_| parts.next()) {
            Some(first) => writeln!(out, "{line}  {}", painted(first).trim_end())?,
            None => writeln!(out, "{}", line.trim_end())?,
        }
        for part in parts {
            write_names(out)?;
            writeln!(out, "{:indent$}{}", "", painted(part).trim_end())?;
        }
        remarks(judgement, out)?;
    }
    writeln!(out)
}

fn heading(
    judgements: &[&Judgement],
    fullest: &Judgement,
    tests_a_mark: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let problem = &fullest.problem;
    write!(out, "{}", paint(BOLD, one_line(&problem.id)))?;
    if !problem.title.is_empty() && problem.title != problem.id {
        write!(out, "  {}", one_line(&problem.title))?;
    }
    let strictest = judgements.iter().map(|j| j.limits).min_by_key(|l| l.time);
    let mut facts = phrases::limits(&strictest.unwrap_or(fullest.limits));
    if !fullest.tests.is_empty() {
        facts += &format!(", {}", counted(fullest.tests.len(), "test"));
    }
    if problem.objective == Objective::Min {
        facts += &format!(", {}", phrases::LOWEST_WINS);
    }
    if tests_a_mark > 1 {
        facts += &format!(", up to {tests_a_mark} a mark");
    }
    writeln!(out, "  {}", paint(DIM, format!("({facts})")))
}

fn figures(judgement: &Judgement) -> Vec<Field> {
    let ran = judgement.tests.iter().any(|r| !r.result.passes.is_empty());
    let usage = judgement.usage();
    let measured = |text: String| if ran { text } else { String::new() };
    let near_limit = usage.cpu() >= judgement.limits.time.mul_f64(1.0 - DOUBTFUL_MARGIN);
    let time_style = if near_limit { DOUBTFUL } else { DIM };
    let verdict = judgement.verdict;
    vec![
        match expectation_mark(judgement) {
            Some((style, mark, _)) => Field::left(style, mark),
            None => Field::left(PLAIN, ""),
        },
        Field::left(PLAIN, one_line(&judgement.solution)),
        Field::left(style::of_verdict(verdict).bold(), verdict),
        Field::right(PLAIN, phrases::points(judgement)),
        Field::right(time_style, measured(phrases::time(usage))),
        Field::right(DIM, measured(phrases::memory(usage))),
    ]
}

fn remarks(judgement: &Judgement, out: &mut dyn Write) -> io::Result<()> {
    // A solution that is meant to fail gets its row and no more.
    if judgement.is_good() && judgement.verdict != Verdict::Accepted {
        return Ok(());
    }
    if let Some(count) = phrases::round_trip(judgement) {
        writeln!(out, "{INDENT}{count}")?;
    }
    for note in &judgement.notes {
        writeln!(out, "{INDENT}{} {}", paint(DIM, "note:"), one_line(note))?;
    }
    Ok(())
}

/// `None` is the gap between two groups.
fn painted(marks: &[Option<Verdict>]) -> String {
    let run = |run: &[Option<Verdict>]| match run[0] {
        Some(verdict) => {
            let marks = mark(verdict).to_string().repeat(run.len());
            paint(style::of_verdict(verdict), marks)
        }
        None => " ".to_owned(),
    };
    marks.chunk_by(|a, b| a == b).map(run).collect()
}

/// Where the marks stand, and how many tests share one.
struct GridLayout<'a> {
    tests: &'a [TestOutline],
    /// The column after which the marks stand, if they fit beside the figures.
    beside: Option<usize>,
    /// Marks to a line.
    room: usize,
    tests_a_mark: usize,
}

impl<'a> GridLayout<'a> {
    fn new(fullest: &'a Judgement, figures_width: usize, width: usize) -> Self {
        let mut layout = Self {
            tests: &fullest.problem.tests,
            beside: None,
            room: width - INDENT.len(),
            tests_a_mark: 1,
        };
        let needed = layout.marks(fullest).len();
        let lines_below = needed.div_ceil(layout.room);
        let room_beside = width.saturating_sub(figures_width + 2);
        if lines_below <= MOST_LINES && needed <= room_beside * (lines_below + 1) {
            layout.beside = Some(figures_width);
            layout.room = even_lines(needed, room_beside);
        } else if lines_below <= MOST_LINES {
            layout.room = even_lines(needed, layout.room);
        } else {
            // Each group costs a gap, and up to one mark in rounding.
            let overhead = 2 * layout.runs(&fullest.tests).count();
            let room = layout.room.saturating_sub(overhead).max(layout.room / 2);
            layout.tests_a_mark = fullest.tests.len().div_ceil(room);
        }
        layout
    }

    fn group(&self, record: &TestRecord) -> &'a str {
        let test = &self.tests[record.test.0];
        test.group.as_deref().unwrap_or_default()
    }

    fn runs<'r>(&self, records: &'r [TestRecord]) -> impl Iterator<Item = &'r [TestRecord]> {
        records.chunk_by(|a, b| self.group(a) == self.group(b))
    }

    fn marks(&self, judgement: &Judgement) -> Vec<Option<Verdict>> {
        let of_run = |run: &[TestRecord]| -> Vec<_> {
            run.chunks(self.tests_a_mark).map(most_telling).collect()
        };
        let runs: Vec<_> = self.runs(&judgement.tests).map(of_run).collect();
        runs.join(&None)
    }

    /// Each group's name over its marks, where there are several groups on one line.
    fn group_names(&self, fullest: &Judgement) -> Option<String> {
        let mut line = String::new();
        let runs: Vec<_> = self.runs(&fullest.tests).collect();
        for run in &runs {
            let cells = run.len().div_ceil(self.tests_a_mark);
            let name = one_line(self.group(&run[0]));
            let name = name.rsplit('/').next().unwrap_or_default();
            let fits = cells >= name.width().min(3);
            let name = shorten(if fits { name } else { "" }, cells);
            line += &name;
            line += &" ".repeat((cells + 1).saturating_sub(name.width()));
        }
        let line = line.trim_end();
        let one_line_of_marks = self.marks(fullest).len() <= self.room;
        (runs.len() > 1 && one_line_of_marks && !line.is_empty()).then(|| line.to_owned())
    }
}

/// How many marks go on a line, so that the last line is no stub.
fn even_lines(marks: usize, room: usize) -> usize {
    let lines = marks.div_ceil(room.max(1)).max(1);
    marks.div_ceil(lines).max(1)
}

/// The first failure among the tests that share a mark, else a skip, else their success.
fn most_telling(records: &[TestRecord]) -> Option<Verdict> {
    let verdicts = records.iter().map(|record| record.result.verdict);
    verdicts.min_by_key(|verdict| (!verdict.is_failure(), *verdict == Verdict::Accepted))
}
