//! Events and records, written for people and for machines.

pub mod checkup;
mod folder;
pub mod html;
pub mod json;
pub mod junit;
pub mod listing;
pub mod progress;
mod standings;
pub mod terminal;
mod words;

pub use crate::text::file::write_file;
pub use folder::write_folder;

use crate::model::{Judgement, Report};

/// The judgements of each problem with their indices, problems in order of first appearance.
fn by_problem(report: &Report) -> Vec<Vec<(usize, &Judgement)>> {
    let mut problems: Vec<Vec<(usize, &Judgement)>> = Vec::new();
    for (index, judgement) in report.judgements.iter().enumerate() {
        let same =
            |known: &&mut Vec<(usize, &Judgement)>| known[0].1.problem.id == judgement.problem.id;
        match problems.iter_mut().rev().find(same) {
            Some(known) => known.push((index, judgement)),
            None => problems.push(vec![(index, judgement)]),
        }
    }
    problems
}
