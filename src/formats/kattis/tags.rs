//! DOMjudge's tags in a submission, which say what is expected of it.

use std::path::PathBuf;

use super::domjudge::SCORE_TAG;
use super::filed::{Filed, points_within, verdicts_named};
use crate::formats::listing::program_text;
use crate::model::{Claim, Expectation, Points, Scope};

const RESULTS_TAG: &str = "@EXPECTED_RESULTS@:";

/// What tags in a submission's files expect of it.
pub fn tagged(folder: &str, files: &[PathBuf], scoring: bool) -> Option<Filed> {
    let text: String = files.iter().map(|file| program_text(file) + "\n").collect();
    let values = |tag| {
        text.split(tag)
            .skip(1)
            .filter_map(|rest| rest.lines().next())
    };
    let listed = |value: &str| {
        let is_name = |c: char| c.is_alphabetic() || " ,_-".contains(c);
        let names = value.split(|c| !is_name(c)).next()?.trim();
        let verdicts = names
            .split(',')
            .map(verdicts_named)
            .collect::<Option<Vec<_>>>()?
            .concat();
        Some((names.to_owned(), verdicts))
    };
    let score = |value: &str| value.split_whitespace().next()?.parse::<Points>().ok();
    let (label, claim) = match values(SCORE_TAG).find_map(score).filter(|_| scoring) {
        Some(points) => (
            format!("{points} points"),
            points_within("", points, points),
        ),
        None => {
            let mut tags = values(RESULTS_TAG).chain(values(SCORE_TAG));
            let (label, verdicts) = tags.find_map(listed)?;
            (label, Claim::Verdict(verdicts))
        }
    };
    let expected = Expectation {
        label,
        claims: vec![claim],
    };
    Some(Filed {
        timed: (folder == "accepted" && !expected.demands_failure()).then_some(Scope::All),
        expected,
    })
}
