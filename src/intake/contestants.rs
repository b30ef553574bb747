//! Whose each file is: by folder, by a name's first part, or as Moodle labels it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::files::{self, Item};
use super::tree::{Kind, Node};
use super::words::{fold, words};
use super::{Context, Intake};

static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(.+?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_(.*))?$")
        .expect("it is valid")
});

const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

pub struct Contestant {
    /// As in the files' names.
    pub name: String,
    moodle_id: Option<String>,
    /// As in the standings.
    pub title: String,
    pub items: Vec<Item>,
}

/// A node's owner, and what is left of its name; nothing is left of the owner's own folder.
struct Claim<'a> {
    name: &'a str,
    moodle_id: Option<&'a str>,
    rest: &'a str,
}

/// Takes off the folders and zips that wrap the contestants' own; what lay beside them goes to `aside`.
pub fn unwrap<'a>(
    mut nodes: &'a [Node],
    context: &Context,
    aside: &mut Vec<&'a Node>,
) -> &'a [Node] {
    loop {
        let counts = |node: &&Node| {
            node.is_folder() || context.is_source(&node.name) || MOODLE.is_match(&node.name)
        };
        let mut counted = nodes.iter().filter(counts);
        match (counted.next(), counted.next()) {
            (Some(only), None) if holds_contestants(only, context) => {
                aside.extend(nodes.iter().filter(|node| !std::ptr::eq(*node, only)));
                nodes = only.children();
            }
            _ => return nodes,
        }
    }
}

/// Tells a wrapping folder from the folder of a lone contestant.
fn holds_contestants(folder: &Node, context: &Context) -> bool {
    let bare_problem = |node: &Node| {
        let stem = match node.is_folder() {
            true => &node.name,
            false => context.source_stem(&node.name)?,
        };
        context
            .naming
            .mention(stem)
            .filter(|m| m.is_bare)?
            .problem()
    };
    let is_work = |node: &Node| {
        let problem = bare_problem(node);
        let mut inner = node.children().iter().filter_map(bare_problem);
        problem.is_some() && inner.all(|inner| Some(inner) == problem)
    };
    let is_contestant = |node: &&Node| match node.is_folder() {
        _ if MOODLE.is_match(&node.name) => true,
        true => !is_anonymous(&node.name, context) || holds_contestants(node, context),
        false => context.is_source(&node.name) && claim(node, context).is_some(),
    };
    let children = folder.children();
    let work = children.iter().filter(|node| is_work(node)).count();
    let contestants = children
        .iter()
        .filter(|node| !is_work(node))
        .filter(is_contestant);
    !MOODLE.is_match(&folder.name) && contestants.count() > work
}

/// Names such as `src` and `task`, which are nobody's.
fn is_anonymous(name: &str, context: &Context) -> bool {
    let words = words(name);
    let is_filler =
        |word: &super::words::Word| word.letter().is_none() && context.naming.is_filler(word);
    !words.is_empty() && words.iter().all(is_filler)
}

fn claim<'a>(node: &'a Node, context: &Context) -> Option<Claim<'a>> {
    let plain = |name: &'a str, rest| Claim {
        name: name.trim_end_matches(['_', '-', ' ']),
        moodle_id: None,
        rest,
    };
    if let Some(parts) = MOODLE.captures(&node.name) {
        let part = |index| parts.get(index).map_or("", |part| part.as_str());
        return Some(Claim {
            name: part(1),
            moodle_id: Some(part(2)),
            rest: part(3),
        });
    }
    let is_file = !matches!(node.kind, Kind::Folder(_)) && node.name.contains('.');
    if matches!(node.kind, Kind::Clutter) || node.name.contains(['/', '\\']) {
        None
    } else if is_file && !is_archive(node) {
        let stem = context.source_stem(&node.name);
        let any_stem = stem.unwrap_or(files::stem(&node.name));
        match problem_start(any_stem, context) {
            Some(at) => Some(plain(&node.name[..at], &node.name[at..])),
            None => stem
                .filter(|stem| context.naming.ids.len() == 1 && is_contestant_name(stem, context))
                .map(|stem| plain(stem, &node.name)),
        }
    } else if matches!(node.kind, Kind::File(_)) && !is_file {
        None
    } else {
        let name = if is_archive(node) {
            files::stem(&node.name)
        } else {
            &node.name
        };
        let flat = problem_start(name, context)
            .filter(|at| name[..*at].ends_with('_') && !names_problems(node, context));
        Some(flat.map_or(plain(name, ""), |at| plain(&name[..at], &name[at..])))
    }
}

fn is_archive(node: &Node) -> bool {
    !node.is_folder() && files::is_archive(&node.name)
}

fn is_contestant_name(stem: &str, context: &Context) -> bool {
    !is_anonymous(stem, context)
        && !context
            .naming
            .mention(stem)
            .is_some_and(|m| m.is_bare && m.is_explicit)
}

fn names_problems(folder: &Node, context: &Context) -> bool {
    folder.children().iter().any(|child| {
        let stem = context
            .source_stem(&child.name)
            .or(child.is_folder().then_some(&child.name));
        stem.is_some_and(|stem| context.naming.mention(stem).is_some())
            || names_problems(child, context)
    })
}

/// Where the problem starts in `Ivanov_task_2` or `team_1_2`.
fn problem_start(stem: &str, context: &Context) -> Option<usize> {
    let is_bare = |name: &str| context.naming.mention(name).is_some_and(|m| m.is_bare);
    let leaves_a_name = |at: &usize| {
        let name = &stem[..at - 1];
        let is_title = matches!(&words(name)[..], [word] if word.is_contestant_title());
        !name.trim_matches(SEPARATORS).is_empty() && !is_title && is_contestant_name(name, context)
    };
    let starts = stem
        .match_indices(SEPARATORS)
        .map(|(at, _)| at + 1)
        .filter(leaves_a_name);
    let starts_with_problem = |at: &usize| {
        let first = stem[*at..].split('_').next().unwrap_or_default();
        stem[..*at].ends_with('_') && is_bare(first)
    };
    // `Ivanov_task7` is still Ivanov's.
    let is_unknown_problem = |at: &usize| {
        let mention = context.naming.mention(&stem[*at..]);
        mention.is_some_and(|mention| mention.problems.is_empty())
    };
    (starts.clone().find(|at| is_bare(&stem[*at..])))
        .or_else(|| starts.clone().find(starts_with_problem))
        .or_else(|| starts.rev().find(is_unknown_problem))
}

#[derive(Default)]
struct Roster {
    contestants: Vec<Contestant>,
    exact: HashMap<(String, Option<String>), usize>,
    folded: HashMap<String, Vec<usize>>,
}

impl Roster {
    /// Folders that differ in case are two people's; files that do are one's, who typed the name anew.
    fn find_or_add(&mut self, claim: &Claim, intake: &mut Intake) -> &mut Contestant {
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
pub fn share_out(nodes: &[Node], context: &Context, intake: &mut Intake) -> Vec<Contestant> {
    let mut claims = Vec::new();
    let mut waiting: Vec<&Node> = nodes.iter().rev().collect();
    while let Some(node) = waiting.pop() {
        let is_moodle = |node: &Node| MOODLE.is_match(&node.name);
        // Several downloads, one for each class.
        if !is_moodle(node) && node.children().iter().any(is_moodle) {
            waiting.extend(node.children().iter().rev());
        } else if let Some(claim) = claim(node, context) {
            claims.push((claim, node));
        } else {
            intake.leave_out_unowned(node, context);
        }
    }
    claims.sort_by_key(|(claim, _)| !claim.rest.is_empty() && claim.moodle_id.is_none());
    let mut roster = Roster::default();
    for (claim, node) in claims {
        let items = &mut roster.find_or_add(&claim, intake).items;
        items.extend(files::flatten(node, claim.rest));
    }
    roster.with_namesakes_apart()
}
