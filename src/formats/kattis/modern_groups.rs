//! Scoring in the 2025-09 format and its drafts: samples count for nothing, and `secret` may hold groups.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::data::{DataEntry, DataFolder};
use super::metadata::Version;
use super::package::Package;
use super::settings::Inherited;
use super::yaml::Yaml;
use crate::formats::common::FULL_MARKS;
use crate::model::{
    Aggregation, Checker, Group, Member, Points, Problem, Scale, ScoreRange, TestSettings,
};
use crate::text::InputError;

// The second spelling of each is the drafts'.
const MAX_SCORE: [&str; 2] = ["max_score", "scoring.score"];
const AGGREGATION: [&str; 2] = ["score_aggregation", "scoring.aggregation"];
const REQUIRE_PASS: [&str; 3] = [
    "require_pass",
    "scoring.require_pass",
    "scoring.require-pass",
];

const AGGREGATIONS: [(&str, Aggregation); 3] = [
    ("pass-fail", Aggregation::AllOrNothing),
    ("sum", Aggregation::Sum),
    ("min", Aggregation::Min),
];

pub fn add(package: &Package, data: &DataFolder, problem: &mut Problem) -> Result<(), InputError> {
    let root = Inherited {
        own: &data.settings,
        outer: None,
    };
    let mut loader = Loader {
        package,
        problem,
        finished: BTreeSet::new(),
    };
    for folder in data.folders() {
        let inherited = root.with(&folder.settings);
        let group = if folder.name == "secret" && package.metadata.scoring {
            loader.group(folder, inherited, Some(FULL_MARKS), Aggregation::Sum)?
        } else {
            loader.unscored(folder, inherited)?
        };
        loader.problem.scoring.max_points = group.max_points;
        loader.problem.scoring.members.push(Member::Group(group));
    }
    Ok(())
}

struct Loader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Problem,
    /// The groups that later ones may require.
    finished: BTreeSet<String>,
}

impl Loader<'_> {
    fn unscored(&mut self, folder: &DataFolder, inherited: Inherited) -> Result<Group, InputError> {
        self.finished.insert(folder.name.clone());
        Ok(Group {
            name: folder.name.clone(),
            members: self.tests(folder, inherited, Points::ZERO, Scale::Ignored)?,
            max_points: Some(Points::ZERO),
            ..Group::default()
        })
    }

    /// The maximum and the aggregation serve where the folder states none.
    fn group(
        &mut self,
        folder: &DataFolder,
        inherited: Inherited,
        usual_max: Option<Points>,
        usual: Aggregation,
    ) -> Result<Group, InputError> {
        let own = &folder.settings;
        let mut group = Group {
            name: folder.name.clone(),
            max_points: own.any(&MAX_SCORE).map_or(Ok(usual_max), max_score)?,
            aggregation: own
                .any(&AGGREGATION)
                .map_or(Ok(usual), |node| node.choice(&AGGREGATIONS))?,
            depends_on: own
                .any(&REQUIRE_PASS)
                .map_or(Ok(Vec::new()), |node| self.required(node))?,
            ..Group::default()
        };
        if group.aggregation == Aggregation::AllOrNothing && group.max_points.is_none() {
            return Err(own.error("a pass-fail group needs a `max_score`"));
        }
        *group.range = ScoreRange {
            least: Some(Points::ZERO),
            most: group.max_points,
            is_binding: true,
        };
        group.members = if self.holds_groups(folder) {
            self.subgroups(folder, inherited, &group)?
        } else {
            let (points, scale) = match (group.max_points, group.aggregation) {
                (None, _) if matches!(self.problem.rules.checker, Checker::Compare(_)) => {
                    let cause =
                        "with no `max_score`, a group needs an output validator to score its tests";
                    return Err(own.error(cause));
                }
                (None, _) => (Points::ZERO, Scale::Unbounded),
                (Some(most), Aggregation::Min) => (most, Scale::Portion),
                (Some(most), Aggregation::Sum) => (most.split(count_tests(folder)), Scale::Portion),
                (Some(most), _) => (most.split(count_tests(folder)), Scale::Forbidden),
            };
            self.tests(folder, inherited, points, scale)?
        };
        self.finished.insert(folder.name.clone());
        Ok(group)
    }

    fn holds_groups(&self, folder: &DataFolder) -> bool {
        let is_draft = self.package.metadata.version == Version::Draft;
        let is_group = |inner: &DataFolder| {
            inner.settings_file.is_some() || is_draft && folder.name == "secret"
        };
        folder.folders().any(is_group)
    }

    fn subgroups(
        &mut self,
        folder: &DataFolder,
        inherited: Inherited,
        parent: &Group,
    ) -> Result<Vec<Member>, InputError> {
        let usual_max = match self.package.metadata.version {
            Version::Modern => None,
            Version::Legacy | Version::Draft => unclaimed_share(folder, parent)?,
        };
        let member = |entry: &DataEntry| match entry {
            DataEntry::Test(case) => Err(InputError::new(
                &case.input,
                "a folder that holds groups can't hold tests too",
            )),
            DataEntry::Folder(inner) => {
                let inherited = inherited.with(&inner.settings);
                self.group(inner, inherited, usual_max, Aggregation::AllOrNothing)
                    .map(Member::Group)
            }
        };
        folder.entries().map(member).collect()
    }

    /// The folder's tests at any depth.
    fn tests(
        &mut self,
        folder: &DataFolder,
        inherited: Inherited,
        points: Points,
        scale: Scale,
    ) -> Result<Vec<Member>, InputError> {
        let base = TestSettings {
            scale,
            ..TestSettings::default()
        };
        let shared = Arc::new(inherited.resolve(self.package, self.problem, &base)?);
        // Whole paths are compared, so `a-b` comes before `a/b`.
        let mut entries: Vec<&DataEntry> = folder.entries().collect();
        entries.sort_by_cached_key(|entry| match entry {
            DataEntry::Test(case) => case.name.clone(),
            DataEntry::Folder(inner) => format!("{}/", inner.name),
        });
        let mut members = Vec::new();
        for entry in entries {
            match entry {
                DataEntry::Test(case) => {
                    let index =
                        inherited.add_test(self.package, case, &shared, points, self.problem)?;
                    members.push(Member::Test(index));
                }
                DataEntry::Folder(inner) => members.extend(self.tests(
                    inner,
                    inherited.with(&inner.settings),
                    points,
                    scale,
                )?),
            }
        }
        Ok(members)
    }

    fn required(&self, node: &Yaml) -> Result<Vec<String>, InputError> {
        let mut names = node.words()?;
        // A package need not have samples.
        names.retain(|name| name != "sample" || self.finished.contains(name));
        match names.iter().find(|name| !self.finished.contains(*name)) {
            Some(name) => Err(node
                .error(format!("`{name}` is not an earlier group"))
                .suggest(name, self.finished.iter().map(String::as_str))),
            None => Ok(names),
        }
    }
}

fn max_score(node: &Yaml) -> Result<Option<Points>, InputError> {
    if node.text()? == "unbounded" {
        return Ok(None);
    }
    match node.number()? {
        points if points < Points::ZERO => Err(node.error("it can't be negative")),
        points => Ok(Some(points)),
    }
}

/// In the drafts, the groups that state no score share what the others leave.
fn unclaimed_share(folder: &DataFolder, parent: &Group) -> Result<Option<Points>, InputError> {
    let (Some(mut left), Aggregation::Sum) = (parent.max_points, parent.aggregation) else {
        return Ok(parent.max_points);
    };
    let mut sharers = 0;
    for inner in folder.folders() {
        match inner.settings.any(&MAX_SCORE) {
            Some(node) => left = left + max_score(node)?.unwrap_or_default() * Points::whole(-1),
            None => sharers += 1,
        }
    }
    Ok(Some(left.max(Points::ZERO).split(sharers)))
}

fn count_tests(folder: &DataFolder) -> usize {
    let count = |entry: &DataEntry| match entry {
        DataEntry::Test(_) => 1,
        DataEntry::Folder(inner) => count_tests(inner),
    };
    folder.entries().map(count).sum()
}
