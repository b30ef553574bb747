//! Judgements and whole reports in any language's words. All that is returned is safe to print.

use super::words::Words;
use crate::model::{
    ChangeKind, GroupScore, Isolation, Judgement, Limits, MessageRule, Objective, Points, Report,
    Severity, Usage, Verdict,
};
use crate::report::status::{self, Status};
use crate::text::{one_line, units};

impl Words {
    pub fn verdict(&self, verdict: &Verdict) -> &str {
        self.say(&format!("verdict.{verdict}"))
    }

    pub fn limits(&self, limits: &Limits) -> String {
        format!("{}, {}", self.time(limits.time), self.size(limits.memory))
    }

    pub fn memory(&self, usage: Usage) -> String {
        self.size(usage.memory_kib.saturating_mul(units::KIB))
    }

    /// `12 ms, 3 MiB`.
    pub fn usage(&self, usage: &Usage) -> String {
        format!("{}, {}", self.time(usage.cpu()), self.memory(*usage))
    }

    /// How much of a file is left out, if any is.
    pub fn rest(&self, bytes: &u64) -> Option<String> {
        (*bytes > 0).then(|| self.fill("file.more", &[("size", &self.size(*bytes))]))
    }

    /// `40/100`, or `40` where there is no maximum to strive for.
    fn out_of(&self, judgement: &Judgement, points: Points, most: Points) -> String {
        if most == Points::ZERO || judgement.problem.objective == Objective::Min {
            self.number(points)
        } else {
            self.number(format_args!("{points}/{most}"))
        }
    }

    /// A solution's points; a dash where the judge's failure may have cost it some. If only some tests were chosen, how many passed.
    pub fn points(&self, judgement: &Judgement) -> String {
        if judgement.is_incomplete() {
            "–".to_owned()
        } else if judgement.contestant.is_none() && judgement.is_of_chosen_tests() {
            let tests = judgement.tests.iter();
            let passed = tests
                .filter(|r| r.result.verdict == Verdict::Accepted)
                .count();
            self.fill(
                "score.passed",
                &[("n", &passed), ("all", &judgement.tests.len())],
            )
        } else if !judgement.has_score() {
            self.say("score.none").to_owned()
        } else {
            self.out_of(judgement, judgement.points, judgement.max_points)
        }
    }

    pub fn group_points(&self, judgement: &Judgement, group: &GroupScore) -> String {
        let most = group.max_points.unwrap_or_default();
        let points = self.out_of(judgement, group.points, most);
        match group.blocked_by.as_ref().map(one_line) {
            Some(other) => self.fill("score.needs", &[("points", &points), ("group", &other)]),
            None => points,
        }
    }

    /// `960 numbers, 960 distinct valid positions`. After a failure the counts would mislead.
    pub fn round_trip(&self, judgement: &Judgement) -> Option<String> {
        let accepted = judgement.verdict == Verdict::Accepted;
        let count = judgement.round_trip.filter(|_| accepted)?;
        let (cases, messages) = match judgement.problem.message_rule {
            Some(MessageRule::Chess960) => ("count.numbers", "count.positions"),
            _ => ("count.cases", "count.messages"),
        };
        let cases = self.count(cases, count.distinct_cases);
        let messages = self.count(messages, count.distinct_messages);
        Some(format!("{cases}, {messages}"))
    }

    pub fn severity(&self, severity: Severity) -> &str {
        self.say(match severity {
            Severity::Note => "severity.note",
            Severity::Warning => "severity.warning",
            Severity::Failure => "severity.failure",
            Severity::Unusable => "severity.error",
            Severity::JudgeError => "severity.judge-error",
        })
    }

    pub fn change_kind(&self, kind: ChangeKind) -> &str {
        self.say(match kind {
            ChangeKind::Worse => "change.worse",
            ChangeKind::Slower => "change.slower",
            ChangeKind::Missing => "change.missing",
            ChangeKind::New => "change.new",
            ChangeKind::Better => "change.better",
        })
    }

    /// The solution, with its contestant unless its path begins with that name.
    pub fn whose(&self, contestant: Option<&String>, solution: &str) -> String {
        one_line(match contestant {
            Some(name) if !solution.starts_with(name) => {
                self.fill("work.by", &[("solution", &solution), ("contestant", name)])
            }
            _ => solution.to_owned(),
        })
    }

    /// `a.py by Ann on sum`.
    pub fn work(&self, contestant: Option<&String>, solution: &str, problem: &str) -> String {
        let (work, problem) = (self.whose(contestant, solution), one_line(problem));
        self.fill("work.on", &[("work", &work), ("problem", &problem)])
    }

    /// How it went: `3 solutions: 2 accepted, 1 failed`.
    pub fn outcome(&self, report: &Report) -> String {
        let all = &report.judgements;
        let mut text = match &report.standings {
            Some(standings) => {
                let contestants = self.count("count.contestants", standings.rows.len());
                let submissions = self.count("count.submissions", all.len());
                format!("{contestants}, {submissions}")
            }
            None => self.count("count.solutions", all.len()),
        };
        let (good, failed) = match report.standings {
            Some(_) => ("outcome.accepted", "outcome.not-accepted"),
            None if all.iter().any(|j| j.expectation.is_some()) => {
                ("outcome.as-expected", "outcome.not-as-expected")
            }
            None => ("outcome.accepted", "outcome.failed"),
        };
        let count = |status| all.iter().filter(|j| Status::of(j) == status).count();
        let counts = [
            (count(Status::Good), good),
            (count(Status::Failed), failed),
            (count(Status::NotJudged), "outcome.not-judged"),
            (count(Status::Unfinished), "outcome.unfinished"),
            (status::regressions(report).count(), "outcome.worse"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts = Vec::from_iter(counts.map(|(n, key)| self.fill(key, &[("n", &n)])));
        if !counts.is_empty() {
            text += &format!(": {}", counts.join(", "));
        }
        if let faults @ 1.. = status::failed_checks(report) {
            text += &format!("; {}", self.count("count.failed-checks", faults));
        }
        text
    }

    /// What it took: `120 tests (80 from the cache) in 1.2 s, isolation: full`.
    pub fn effort(&self, report: &Report) -> String {
        let records = report.judgements.iter().flat_map(|j| j.tests.iter());
        let judged = records.filter(|record| record.result.verdict != Verdict::Skipped);
        let mut tests = self.count("count.tests", judged.clone().count());
        if let stored @ 1.. = judged.filter(|record| record.result.cached).count() {
            tests = self.fill("outcome.stored", &[("tests", &tests), ("n", &stored)]);
        }
        let (time, isolation) = (self.time(report.elapsed), self.isolation(report.isolation));
        self.fill(
            "outcome.effort",
            &[
                ("tests", &tests),
                ("time", &time),
                ("isolation", &isolation),
            ],
        )
    }

    pub fn isolation(&self, isolation: Isolation) -> &str {
        self.say(&format!("isolation.{isolation}"))
    }
}
