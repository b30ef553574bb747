//! `judge check`: are the problems' tests, jury programs and solutions what their authors say?

mod answers;
mod checker_probes;
mod inputs;
mod margins;

pub(super) use inputs::validate;

use super::skipping::Stop;
use super::{Engine, Error, Named, Prepared};
use crate::model::{CutShort, Finding, Judgement, Report, Severity};
use crate::text::counted;

/// Names that a finding lists before it only counts.
const MOST_NAMES: usize = 4;

pub fn check(engine: &Engine, problems: Vec<Named>) -> Result<Report, Error> {
    let mut all = engine.prepare(problems)?;
    all.retain(|prepared| !prepared.tests.is_empty());
    let mut findings = validate(engine, &all)?;
    for prepared in &all {
        findings.extend(inputs::invalid_on_disk(engine, prepared)?);
    }
    findings.extend(inputs::stale(engine, &all)?);
    findings.extend(all.iter().flat_map(inputs::duplicates));
    let mut judgements = judge_own_solutions(engine, &all)?;
    if !engine.is_interrupted() {
        let before = findings.len();
        for prepared in &mut all {
            findings.extend(answers::replace_spoiled(engine, prepared, &judgements)?);
        }
        if findings.len() > before {
            judgements = judge_own_solutions(engine, &all)?;
        }
        findings.extend(checker_probes::probe(engine, &all, &judgements)?);
    }
    findings.extend(judgements.iter().filter_map(cut_short));
    findings.extend(margins::warnings(engine, &all, &judgements));
    let mut report = engine.report_of(&all, judgements);
    report.findings.extend(findings);
    report
        .findings
        .sort_by_key(|finding| all.iter().position(|p| p.problem.id == finding.problem));
    Ok(report)
}

fn judge_own_solutions(engine: &Engine, all: &[Prepared]) -> Result<Vec<Judgement>, Error> {
    let (mut entries, mut known) = (Vec::new(), Vec::new());
    for prepared in all {
        for solution in &prepared.problem.solutions {
            let measured = prepared
                .measured
                .iter()
                .find(|j| j.solution == solution.name);
            if measured.is_none() {
                entries.push(engine.own_entry(prepared, solution)?);
            }
            known.push(measured);
        }
    }
    let fail_fast = engine.options.fail_fast;
    let fresh = engine.judge_as("judging", &entries, Stop::AsChecked { fail_fast })?;
    let mut fresh = fresh.into_iter();
    let judgements = known
        .into_iter()
        .map(|known| known.cloned().or_else(|| fresh.next()));
    Ok(judgements.flatten().collect())
}

fn cut_short(judgement: &Judgement) -> Option<Finding> {
    let CutShort::AfterTimeouts { may_cost_points } = judgement.cut_short? else {
        return None;
    };
    let unchecked = match may_cost_points {
        true => "Their verdicts and its score are",
        false => "Their verdicts are",
    };
    let message = format!(
        "{} timed out on {}, so later tests were skipped. {unchecked} not checked; with --time-limit, all are run",
        judgement.solution,
        counted(judgement.timeouts().count(), "test"),
    );
    Some(Finding::new(&judgement.problem, Severity::Warning, message))
}

/// `a, b, c, d and 3 others`.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = names.iter().take(MOST_NAMES).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {}", shown.join(", "), counted(more, "other")),
    }
}
