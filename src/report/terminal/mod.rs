//! The report on a terminal. It holds colours, so wrap the writer in `anstream`.

mod contest;
mod details;
mod evidence;
mod grid;
mod setting;
pub(super) mod style;

use std::io::{self, BufWriter, Write};

pub(super) use details::write as details;
pub(super) use evidence::failure;
pub use setting::{calibration, hunt, regeneration};
use style::{BAD, BOLD, DIM, DOUBTFUL, Field, GOOD, PLAIN, paint};

use super::{by_problem, words};
use crate::model::{Change, ChangeKind, Finding, Judgement, Report, Severity, Verdict};
use crate::text::{one_line, printable};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut BufWriter::new(out);
    let width = style::screen_width();
    match &report.standings {
        Some(standings) => {
            contest::table(standings, width, out)?;
            contest::notes(report, out)?;
            contest::not_judged(report, out)?;
        }
        None => solutions(report, width, out)?,
    }
    contest::left_out(report, out)?;
    findings(&report.findings, out)?;
    if let Some(changes) = &report.changes {
        baseline(changes, out)?;
    }
    summary(report, out)?;
    out.flush()
}

fn solutions(report: &Report, width: usize, out: &mut dyn Write) -> io::Result<()> {
    for problem in by_problem(report) {
        let judgements: Vec<_> = problem.into_iter().map(|(_, j)| j).collect();
        grid::write(&judgements, width, out)?;
    }
    grid::legend(&report.judgements, width, out)?;
    let mut failing = report.judgements.iter().filter(|j| needs_attention(j));
    failing.try_for_each(|judgement| details::write(judgement, out))
}

fn needs_attention(judgement: &Judgement) -> bool {
    let finished = judgement.verdict != Verdict::Skipped;
    (finished && !judgement.is_good()) || judgement.is_incomplete()
}

fn findings(findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    for finding in findings {
        let style = match finding.severity {
            Severity::Note => BOLD,
            Severity::Warning => DOUBTFUL.bold(),
            _ => BAD.bold(),
        };
        write!(out, "{}: ", paint(style, words::severity(finding.severity)))?;
        if !finding.problem.is_empty() {
            write!(out, "{}: ", one_line(&finding.problem))?;
        }
        let message = printable(finding.message.trim_end());
        writeln!(out, "{}", message.replace('\n', "\n    "))?;
    }
    if findings.is_empty() {
        Ok(())
    } else {
        writeln!(out)
    }
}

fn baseline(changes: &[Change], out: &mut dyn Write) -> io::Result<()> {
    if changes.is_empty() {
        return writeln!(out, "No changes against the baseline.\n");
    }
    writeln!(out, "{}", paint(BOLD, "Against the baseline"))?;
    let row = |change: &Change| {
        let style = match change.kind {
            ChangeKind::Worse => BAD.bold(),
            ChangeKind::Slower | ChangeKind::Missing => DOUBTFUL,
            ChangeKind::New => PLAIN,
            ChangeKind::Better => GOOD,
        };
        let (work, message) = (words::changed_work(change), one_line(&change.message));
        vec![
            Field::left(style, words::change_kind(change.kind)),
            Field::left(PLAIN, format!("{work}: {message}")),
        ]
    };
    for line in style::align(&changes.iter().map(row).collect::<Vec<_>>()).0 {
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out)
}

fn summary(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let failed = match report.standings {
        Some(_) => report.judgements.iter().any(Judgement::is_incomplete),
        None => report.judgements.iter().any(needs_attention),
    };
    let mut changes = report.changes.iter().flatten();
    let mut findings = report.findings.iter();
    let bad = failed
        || changes.any(|change| change.kind == ChangeKind::Worse)
        || findings.any(|finding| finding.severity >= Severity::Failure);
    let style = match (bad, report.interrupted) {
        (true, _) => BAD,
        (false, true) => DOUBTFUL,
        (false, false) => GOOD,
    };
    writeln!(out, "{}", paint(style.bold(), words::outcome(report)))?;
    writeln!(out, "{}", paint(DIM, words::effort(report)))?;
    if report.interrupted {
        writeln!(out, "{}", paint(DOUBTFUL.bold(), words::INTERRUPTED))?;
    }
    Ok(())
}
