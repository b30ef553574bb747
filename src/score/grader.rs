//! How a group's verdict follows from its members': by its settings, or by a package's own grader.
//!
//! Nothing is run here. A tally lists its questions for the grader, and is made again once they are answered.

use std::collections::HashMap;

use crate::model::{GradePick, Grading, Points, TestResult, Verdict};

/// One run of a grader.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Question {
    pub flags: Vec<String>,
    /// A line for each member, such as `AC 12.5`.
    pub members: String,
}

pub type Answers = HashMap<Question, TestResult>;

impl Question {
    pub(super) fn new(flags: &[String], members: impl Iterator<Item = (Verdict, Points)>) -> Self {
        let line = |(verdict, points): (Verdict, Points)| {
            // Graders know only these four.
            let code = match verdict {
                Verdict::Accepted | Verdict::Partial => "AC",
                Verdict::TimeLimit => "TLE",
                Verdict::RuntimeError | Verdict::MemoryLimit => "RTE",
                _ => "WA",
            };
            format!("{code} {}\n", points.to_f64())
        };
        let ran = members.filter(|(verdict, _)| *verdict != Verdict::Skipped);
        Self {
            flags: flags.to_vec(),
            members: ran.map(line).collect(),
        }
    }
}

const WORST_FIRST: [Verdict; 5] = [
    Verdict::JudgeError,
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
];

pub(super) fn default_grade(
    grading: Grading,
    grades: impl Iterator<Item = Verdict> + Clone,
) -> Verdict {
    let has = |wanted: &Verdict| grades.clone().any(|grade| grade == *wanted);
    if has(&Verdict::Skipped) && grades.clone().all(|grade| grade == Verdict::Skipped) {
        return Verdict::Skipped;
    }
    if grading.accept_if_any_accepted && has(&Verdict::Accepted) {
        return Verdict::Accepted;
    }
    let first = grades.clone().find(|grade| grade.is_failure());
    match grading.pick {
        GradePick::FirstError => first,
        GradePick::WorstError => WORST_FIRST.into_iter().find(has).or(first),
        GradePick::AlwaysAccept => None,
    }
    .unwrap_or(Verdict::Accepted)
}
