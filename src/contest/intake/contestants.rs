//! Gathers each contestant's files under one name.

use std::collections::HashMap;

use super::Intake;
use super::claims::{OwnerClaim, claim, owner_before, problem_start};
use super::context::IntakeContext;
use super::files::{self, SubmittedFile};
use super::tree::Node;
use super::words::fold;
use super::wrapping::is_moodle_download;

pub struct Contestant {
    /// As in the files' names.
    pub name: String,
    moodle_id: Option<String>,
    /// As in the standings.
    pub title: String,
    pub items: Vec<SubmittedFile>,
}

#[derive(Default)]
struct ContestantIndex {
    contestants: Vec<Contestant>,
    exact: HashMap<(String, Option<String>), usize>,
    folded: HashMap<String, Vec<usize>>,
}

impl ContestantIndex {
    /// Folders that differ in case are two people's; files that do are one's, who typed the name anew.
    fn find_or_add(&mut self, claim: &OwnerClaim, intake: &mut Intake) -> &mut Contestant {
        let key = (claim.name.to_owned(), claim.moodle_id.map(String::from));
        let namesakes = self
            .folded
            .entry(fold(claim.name).replace('_', " "))
            .or_default();
        let index =
            *self
                .exact
                .entry(key)
                .or_insert_with_key(|(name, moodle_id)| match namesakes[..] {
                    [only] if !claim.rest.is_empty() && moodle_id.is_none() => {
                        let known = &self.contestants[only].name;
                        if known != name {
                            intake.warn_of_one_contestant(name, known);
                        }
                        only
                    }
                    _ => {
                        namesakes.push(self.contestants.len());
                        self.contestants.push(Contestant {
                            name: name.clone(),
                            moodle_id: moodle_id.clone(),
                            title: name.clone(),
                            items: Vec::new(),
                        });
                        self.contestants.len() - 1
                    }
                });
        &mut self.contestants[index]
    }

    /// `Ann_1_2.py` is by `Ann_1`, but beside `Ann_1.py` it may be a second try.
    fn warn_of_split_names(&self, context: &IntakeContext, intake: &mut Intake) {
        for Contestant { name, .. } in &self.contestants {
            let owner = problem_start(name, context).map(|at| owner_before(name, at));
            if let Some(owner) =
                owner.filter(|owner| self.exact.contains_key(&((*owner).to_owned(), None)))
            {
                let message = format!(
                    "`{name}` is ranked apart from `{owner}`; if they are one contestant, rename the files"
                );
                intake.warnings.push((None, message));
            }
        }
    }

    fn with_namesakes_apart(mut self) -> Vec<Contestant> {
        for index in self
            .folded
            .values()
            .filter(|namesakes| namesakes.len() > 1)
            .flatten()
        {
            let contestant = &mut self.contestants[*index];
            if let Some(id) = &contestant.moodle_id {
                contestant.title = format!("{} ({id})", contestant.name);
            }
        }
        self.contestants
    }
}

/// Shares out `nodes`; what is nobody's is left out.
pub fn share_out(nodes: &[Node], context: &IntakeContext, intake: &mut Intake) -> Vec<Contestant> {
    let mut claims = Vec::new();
    let mut waiting: Vec<&Node> = nodes.iter().rev().collect();
    while let Some(node) = waiting.pop() {
        if is_moodle_download(node, context) {
            waiting.extend(node.children().iter().rev());
        } else if let Some(claim) = claim(node, context) {
            claims.push((claim, node));
        } else {
            intake.leave_out_unowned(node, context);
        }
    }
    claims.sort_by_key(|(claim, _)| !claim.rest.is_empty() && claim.moodle_id.is_none());
    let mut roster = ContestantIndex::default();
    for (claim, node) in claims {
        let items = &mut roster.find_or_add(&claim, intake).items;
        items.extend(files::flatten(node, claim.rest));
    }
    roster.warn_of_split_names(context, intake);
    roster.with_namesakes_apart()
}
