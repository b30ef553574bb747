//! The document's fields. Their comments are the schema's descriptions.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::audit::{Escape, escapes};
use crate::model::{
    self, Change, ContestScoring, Finding, Isolation, Judgement, LeftOut, Objective, Points,
    Printed, RemarkKind, Report, RoundTripCount, TestRecord, Verdict,
};
use crate::report::standings::remark_text;
use crate::text::units::KIB;

/// What `judge check`, `judge run` and `judge grade` print with `--json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Results")]
pub struct Results<'a> {
    /// The version of this format: 1.
    format: u32,
    isolation: Isolation,
    /// Judging was cut short; only finished work is here.
    interrupted: bool,
    #[serde(serialize_with = "one_at_a_time")]
    #[schemars(with = "Vec<SolutionResult>")]
    results: &'a [Judgement],
    findings: &'a [Finding],
    /// The messages of the findings that are about no problem in particular.
    warnings: Vec<&'a str>,
    /// Set by `grade`.
    contest: Option<Contest<'a>>,
    /// Set by `grade`; best first.
    standings: Option<Vec<Standing<'a>>>,
    /// Submitted files that were not judged.
    left_out: &'a [LeftOut],
    /// Set by `--baseline`.
    changes: Option<&'a [Change]>,
    /// Only with `grade --audit`: accepted work that fails on a valid input.
    #[serde(skip_serializing_if = "Option::is_none")]
    escapes: Option<Vec<Escape<'a>>>,
}

/// One solution on one problem.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Result")]
struct SolutionResult<'a> {
    problem: &'a str,
    solution: &'a str,
    /// Set by `grade`.
    contestant: Option<&'a str>,
    language: Option<&'a str>,
    /// That of the first failing test, unless the compiler or the package's scoring fails it.
    verdict: Verdict,
    points: f64,
    max_points: f64,
    /// Only where it is `min`: fewer points are better.
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<Objective>,
    /// Only beside `objective`. If false, the solution is rejected and its `points` mean nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    has_score: Option<bool>,
    /// Why, in words.
    message: &'a str,
    /// The judge failed on some of it, so `points` may be too few.
    not_judged: bool,
    /// Set by `check`.
    as_expected: Option<bool>,
    /// Set by `check`: what the problem's authors expect.
    expected: Option<&'a str>,
    /// Why it is not as expected.
    unmet: Option<&'a str>,
    /// Set by round-trip checkers.
    round_trip: Option<RoundTripCount>,
    limits: Limits,
    /// Repairs made to the source, and the like.
    notes: &'a [String],
    /// The command that repeats the failure that `message` explains.
    repeat: Option<&'a str>,
    groups: Vec<Group<'a>>,
    tests: Vec<Test<'a>>,
}

/// Of one pass, with the overrides and the language's time factor.
#[derive(Serialize, JsonSchema)]
struct Limits {
    time_ms: f64,
    memory_kib: u64,
}

#[derive(Serialize, JsonSchema)]
struct Group<'a> {
    name: &'a str,
    verdict: Verdict,
    points: f64,
    /// Null where there is no bound.
    max_points: Option<f64>,
    /// The failed group that cost this one its points.
    blocked_by: Option<&'a str>,
}

/// Its times and memory are the largest of any pass.
#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    name: &'a str,
    verdict: Verdict,
    points: f64,
    #[serde(flatten)]
    usage: Usage,
    /// It came from the cache.
    cached: bool,
    /// Why, in words.
    message: &'a str,
    /// Only where several ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<Vec<Usage>>,
    /// Only where a cluster's worker ran it.
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<&'a str>,
    /// Only with `--stderr` or `--input`: what its runs printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<&'a [Printed]>,
}

#[derive(Serialize, JsonSchema)]
struct Usage {
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
}

#[derive(Serialize, JsonSchema)]
struct Contest<'a> {
    title: &'a str,
    scoring: ContestScoring,
    problems: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Standing<'a> {
    /// Ties share one.
    rank: usize,
    contestant: &'a str,
    /// From the roster, or else from the files; null where unknown.
    id: Option<&'a str>,
    /// Null where unknown.
    group: Option<&'a str>,
    points: f64,
    solved: usize,
    /// Set under `ladder` scoring.
    level: Option<usize>,
    /// Minutes; set under `icpc` scoring.
    penalty: Option<u64>,
    /// Some work was lost or not judged, so the totals and the rank may change.
    provisional: bool,
    /// One for each of the contest's problems; null where nothing was handed in.
    cells: Vec<Option<Cell<'a>>>,
    /// Why the marks are not simply what the work earned.
    remarks: Vec<Remark<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Remark<'a> {
    /// `absent`, `late`, `after-end`, `extension` or `override`.
    kind: &'static str,
    /// Null where it is about all problems.
    problem: Option<&'a str>,
    /// What happened, in words.
    message: String,
    /// The jury's own words, from the adjustments.
    reason: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Cell<'a> {
    problem: &'a str,
    /// The attempt that counts: an index into `results`. Null only where the jury gave points for no work.
    result: Option<usize>,
    /// Null where it was not judged, or has no score.
    points: Option<f64>,
    solved: bool,
    not_judged: bool,
    attempts: usize,
    /// Under `icpc` scoring: when it was solved.
    minute: Option<u64>,
}

/// Keeps only one solution's tests in memory.
fn one_at_a_time<S: Serializer>(all: &[Judgement], json: S) -> Result<S::Ok, S::Error> {
    json.collect_seq(all.iter().map(SolutionResult::of))
}

impl<'a> Results<'a> {
    pub(super) fn of(report: &'a Report) -> Self {
        let standings = report.standings.as_ref();
        let general = report.findings.iter().filter(|f| f.problem.is_empty());
        Self {
            format: 1,
            isolation: report.isolation,
            interrupted: report.interrupted,
            results: &report.judgements,
            findings: &report.findings,
            warnings: general.map(|finding| finding.message.as_str()).collect(),
            contest: standings.map(|standings| Contest {
                title: &standings.title,
                scoring: standings.scoring,
                problems: &standings.problems,
            }),
            standings: standings.map(|standings| {
                let rows = standings.rows.iter();
                rows.map(|r| Standing::of(r, &standings.problems)).collect()
            }),
            left_out: &report.left_out,
            changes: report.changes.as_deref(),
            escapes: (report.audits.as_ref()).map(|all| all.iter().flat_map(escapes).collect()),
        }
    }
}

impl<'a> SolutionResult<'a> {
    fn of(judgement: &'a Judgement) -> Self {
        let expectation = judgement.expectation.as_ref();
        let objective = Some(judgement.problem.objective).filter(|o| *o == Objective::Min);
        let test = |record| Test::of(judgement, record);
        Self {
            problem: &judgement.problem.id,
            solution: &judgement.solution,
            contestant: judgement.contestant.as_deref(),
            language: judgement.language.as_deref(),
            verdict: judgement.verdict,
            points: judgement.points.to_f64(),
            max_points: judgement.max_points.to_f64(),
            objective,
            has_score: objective.map(|_| judgement.has_score()),
            message: &judgement.message,
            not_judged: judgement.is_incomplete(),
            as_expected: expectation.map(|e| e.unmet.is_none()),
            expected: expectation.map(|e| e.expected.as_str()),
            unmet: expectation.and_then(|e| e.unmet.as_deref()),
            round_trip: judgement.round_trip,
            limits: Limits {
                time_ms: judgement.limits.time.as_micros() as f64 / 1e3,
                memory_kib: judgement.limits.memory / KIB,
            },
            notes: &judgement.notes,
            repeat: judgement.repeat.as_deref(),
            groups: judgement.groups.iter().map(Group::of).collect(),
            tests: judgement.tests.iter().map(test).collect(),
        }
    }
}

impl<'a> Group<'a> {
    fn of(group: &'a model::GroupScore) -> Self {
        Self {
            name: &group.name,
            verdict: group.grade,
            points: group.points.to_f64(),
            max_points: group.max_points.map(Points::to_f64),
            blocked_by: group.blocked_by.as_deref(),
        }
    }
}

impl<'a> Test<'a> {
    fn of(judgement: &'a Judgement, record: &'a TestRecord) -> Self {
        let result = &record.result;
        let passes = || result.passes.iter().copied().map(Usage::of).collect();
        Self {
            name: &judgement.test(record).name,
            verdict: result.verdict,
            points: record.points.to_f64(),
            usage: Usage::of(result.usage()),
            cached: result.cached,
            message: &result.message,
            passes: (result.passes.len() > 1).then(passes),
            worker: result.worker.as_deref(),
            printed: Some(result.printed()).filter(|printed| !printed.is_empty()),
        }
    }
}

impl Usage {
    fn of(usage: model::Usage) -> Self {
        Self {
            cpu_ms: usage.cpu_us as f64 / 1e3,
            wall_ms: usage.wall_us as f64 / 1e3,
            memory_kib: usage.memory_kib,
        }
    }
}

impl<'a> Standing<'a> {
    fn of(row: &'a model::Standing, problems: &'a [String]) -> Self {
        let cell = |(cell, problem): (&Option<model::Cell>, &'a String)| {
            cell.as_ref().map(|cell| Cell {
                problem,
                result: cell.judgement,
                points: (!cell.not_judged && cell.has_score).then(|| cell.points.to_f64()),
                solved: cell.solved,
                not_judged: cell.not_judged,
                attempts: cell.attempts,
                minute: cell.minute,
            })
        };
        let remark = |remark: &'a model::Remark| Remark {
            kind: match remark.kind {
                RemarkKind::Absent => "absent",
                RemarkKind::Late { .. } => "late",
                RemarkKind::AfterEnd { .. } => "after-end",
                RemarkKind::Extension { .. } => "extension",
                RemarkKind::Override { .. } => "override",
            },
            problem: remark.problem.map(|index| problems[index].as_str()),
            message: remark_text(row, remark),
            reason: Some(remark.reason.as_str()).filter(|reason| !reason.is_empty()),
        };
        Self {
            rank: row.rank,
            contestant: &row.contestant,
            id: row.id.as_deref(),
            group: row.group.as_deref(),
            remarks: row.remarks.iter().map(remark).collect(),
            points: row.points.to_f64(),
            solved: row.solved,
            level: row.level,
            penalty: row.penalty,
            provisional: row.is_provisional(),
            cells: row.cells.iter().zip(problems).map(cell).collect(),
        }
    }
}
