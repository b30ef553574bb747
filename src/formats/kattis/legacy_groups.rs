//! Legacy scoring: every folder is a group, under the default grader.

use std::sync::Arc;

use super::Package;
use super::data::{Entry, Folder};
use super::settings::Inherited;
use super::yaml::Yaml;
use crate::model::{
    Aggregation, Checker, GradePick, Group, Member, Points, Problem, Scale, TestSettings,
};
use crate::text::InputError;

#[derive(Clone, Copy)]
enum Flag {
    Score(Aggregation),
    Grade(GradePick),
    AcceptIfAny,
    IgnoreSample,
}

const FLAGS: [(&str, Flag); 10] = [
    ("sum", Flag::Score(Aggregation::Sum)),
    ("avg", Flag::Score(Aggregation::Average)),
    ("min", Flag::Score(Aggregation::Min)),
    ("max", Flag::Score(Aggregation::Max)),
    ("worst_error", Flag::Grade(GradePick::WorstError)),
    ("no_errors", Flag::Grade(GradePick::WorstError)),
    ("first_error", Flag::Grade(GradePick::FirstError)),
    ("always_accept", Flag::Grade(GradePick::AlwaysAccept)),
    ("accept_if_any_accepted", Flag::AcceptIfAny),
    ("ignore_sample", Flag::IgnoreSample),
];

pub fn add(package: &Package, data: &Folder, problem: &mut Problem) -> Result<(), InputError> {
    let root = Inherited {
        own: &data.settings,
        outer: None,
    };
    problem.scoring = group(package, data, root, problem)?;
    Ok(())
}

fn group(
    package: &Package,
    folder: &Folder,
    inherited: Inherited,
    problem: &mut Problem,
) -> Result<Group, InputError> {
    let (mut group, ignores_sample) = grader(inherited)?;
    group.name.clone_from(&folder.name);
    let score = |key, usual| match inherited.get(&[key]) {
        _ if !package.metadata.scoring => Ok(Points::ZERO),
        Some(node) => node.number(),
        None => Ok(usual),
    };
    let by_group = package.metadata.scores_by_group;
    let points = score("accept_score", Points::whole((!by_group).into()))?;
    let is_whole = by_group && points > Points::ZERO && folder.folders().next().is_none();
    if is_whole {
        group.aggregation = Aggregation::AllOrNothing;
    }
    let base = TestSettings {
        scale: if is_whole {
            Scale::Forbidden
        } else {
            scale(package, problem)
        },
        reject_points: score("reject_score", Points::ZERO)?,
        ..TestSettings::default()
    };
    let shared = Arc::new(inherited.resolve(package, problem, &base)?);
    let mut maxima = Vec::new();
    for entry in folder.entries() {
        group.members.push(match entry {
            Entry::Test(case) => {
                maxima.push(
                    (base.scale != Scale::Unbounded).then_some(points.max(base.reject_points)),
                );
                Member::Test(inherited.add_test(package, case, &shared, points, problem)?)
            }
            Entry::Folder(inner) => {
                let mut inner =
                    self::group(package, inner, inherited.with(&inner.settings), problem)?;
                inner.uncounted = (ignores_sample || by_group) && inner.name == "sample";
                maxima.extend((!inner.uncounted).then_some(inner.max_points));
                Member::Group(inner)
            }
        });
    }
    let reachable = best(group.aggregation, &maxima);
    let declared = |range: Option<&Yaml>| range.map_or(Ok(None), top_of_range);
    group.max_points = match base.scale {
        Scale::Ignored | Scale::Forbidden => reachable,
        _ => match declared(folder.settings.get("range"))?.or(reachable) {
            None => declared(inherited.get(&["range"]))?,
            known => known,
        },
    };
    Ok(group)
}

fn scale(package: &Package, problem: &Problem) -> Scale {
    match problem.rules.checker {
        _ if !package.metadata.scoring => Scale::Ignored,
        Checker::Compare(_) => Scale::Ignored,
        _ if package.metadata.custom_score => Scale::Unbounded,
        _ => Scale::Optional,
    }
}

/// A group with no members yet, and whether it leaves out the samples.
fn grader(inherited: Inherited) -> Result<(Group, bool), InputError> {
    if let Some(node) = inherited
        .get(&["grading"])
        .filter(|node| node.text().ok() != Some("default"))
    {
        return Err(node.error("custom graders are not supported"));
    }
    let mut group = Group::default();
    group.grading.pick = GradePick::WorstError;
    group.stops_at_failure = match inherited.get(&["on_reject"]) {
        Some(node) => node.choice(&[("break", true), ("continue", false)])?,
        None => true,
    };
    let mut ignores_sample = false;
    if let Some(node) = inherited.get(&["grader_flags"]) {
        for word in node.words()? {
            match node.choose(&word, &FLAGS)? {
                Flag::Score(aggregation) => group.aggregation = aggregation,
                Flag::Grade(pick) => group.grading.pick = pick,
                Flag::AcceptIfAny => group.grading.accept_if_any_accepted = true,
                Flag::IgnoreSample => ignores_sample = true,
            }
        }
    }
    Ok((group, ignores_sample))
}

/// What members with these maxima can earn together; `None` is unbounded.
fn best(aggregation: Aggregation, maxima: &[Option<Points>]) -> Option<Points> {
    let all = maxima.iter().copied();
    match aggregation {
        Aggregation::Min | Aggregation::AllOrNothing => all.flatten().min(),
        Aggregation::Max => all.collect::<Option<Vec<_>>>()?.into_iter().max(),
        Aggregation::Sum => all.sum(),
        Aggregation::Average => Some(all.sum::<Option<Points>>()?.split(maxima.len())),
    }
}

fn top_of_range(range: &Yaml) -> Result<Option<Points>, InputError> {
    match range.words()?.as_slice() {
        [_, top] if top.to_lowercase().contains("inf") => Ok(None),
        [_, top] => range.parse(top).map(Some),
        _ => Err(range.error("expected two numbers, such as `0 100`")),
    }
}
