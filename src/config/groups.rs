//! `[[group]]`: which tests go together, and what they are worth.

use std::collections::{HashMap, HashSet};

use globset::{Glob, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::{At, Document};
use super::rules::ValidatorSpec;
use super::sources::check_placeholders;
use super::test_set::Declared;
use super::values::{List, Score};
use crate::formats::FULL_MARKS;
use crate::model::{Aggregation, Group, Member, Points, Test, TestId, mentions};
use crate::text::InputError;

const MOST_GROUPS: usize = 1000;
/// Of all groups together, each test counted as often as it is a member.
const MOST_MEMBERS: usize = 2_000_000;
const MOST_PATTERN_BYTES: usize = 64 << 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a `[[group]]` table")]
pub struct GroupSpec {
    name: At<String>,
    /// Globs of test names. The default is "NAME/*". A test may be in several groups, and runs once.
    tests: Option<At<List<String>>>,
    /// Contestants may see its tests. It is worth nothing unless it states `points`.
    #[serde(default)]
    sample: bool,
    /// Groups that state none share equally what the others leave.
    points: Option<At<Score>>,
    scoring: Option<Scoring>,
    /// It scores nothing unless all tests of these groups pass.
    depends_on: Option<At<List<String>>>,
    /// It runs only with `--exhaustive`, and is worth nothing unless it states `points`.
    #[serde(default)]
    exhaustive: bool,
    /// The validator's arguments for its tests, after those of `[validator]`.
    validator_args: Option<At<Vec<String>>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Scoring {
    /// The points go to a solution that passes every test. This is the default.
    AllOrNothing,
    /// The points times the least share that any test earns, as in CMS.
    Min,
    /// Each test earns an equal share.
    PerTest,
}

/// The tests in test order, each with its points, and the root group.
pub fn arrange(
    document: &Document,
    specs: &[GroupSpec],
    total: Option<&At<Score>>,
    declared: Vec<Declared>,
) -> Result<(Vec<Test>, Group), InputError> {
    if specs.is_empty() {
        let total = total.map_or(FULL_MARKS, |score| score.0);
        let tests = declared.into_iter().map(|declared| declared.test);
        return Ok(ungrouped(tests.collect(), total));
    }
    check_dependencies(document, specs, &indices_by_name(document, specs)?)?;
    let shares = shares(document, specs, total)?;
    for (spec, share) in specs.iter().zip(&shares) {
        let is_unstated = !spec.sample && spec.points.is_none();
        if names_the_samples(&spec.name) && is_unstated && *share > Points::ZERO {
            let name = spec.name.as_str();
            let doubt = format!(
                "group `{name}` is hidden and worth {share} points; write `sample = true` to make it the samples, \
                or state its `points`"
            );
            document.reader.warn(document.error(&spec.name, doubt));
        }
    }
    let (mut tests, members) = assign(document, specs, declared)?;
    let mut groups = Vec::new();
    for ((spec, members), points) in specs.iter().zip(members).zip(&shares) {
        groups.push(spec.group(members, *points, &mut tests));
    }
    charge_exhaustive_failures(specs, &mut groups);
    let root = Group {
        members: groups.into_iter().map(Member::Group).collect(),
        max_points: Some(shares.into_iter().sum()),
        ..Group::default()
    };
    Ok((tests, root))
}

/// Gives each group the validator's `common` arguments and then its own. With no groups, the root has them.
pub fn give_validator_args(
    document: &Document,
    specs: &[GroupSpec],
    validator: Option<&ValidatorSpec>,
    root: &mut Group,
) -> Result<(), InputError> {
    let common = validator.and_then(|validator| validator.args.as_ref());
    let own = specs.iter().flat_map(|spec| &spec.validator_args);
    for args in common.into_iter().chain(own) {
        if validator.is_none() {
            return Err(document.error(args, "there is no `[validator]` to take these arguments"));
        }
        if specs.is_empty() && mentions(args, "group") {
            return Err(document.error(
                args,
                "`{group}` has no value, since there is no `[[group]]`",
            ));
        }
        check_placeholders(document, &args.join(" "), args, &["group"])?;
    }
    if specs.is_empty() {
        root.validator_args = common.map(|args| args.to_vec()).unwrap_or_default();
    }
    for (spec, member) in specs.iter().zip(&mut root.members) {
        if let Member::Group(group) = member {
            let args = common.into_iter().chain(&spec.validator_args);
            let args = args.flat_map(|args| args.iter());
            group.validator_args = args.map(|arg| arg.replace("{group}", &spec.name)).collect();
        }
    }
    Ok(())
}

/// Equal shares, but nothing for the samples, which come first.
fn ungrouped(mut tests: Vec<Test>, total: Points) -> (Vec<Test>, Group) {
    for test in &mut tests {
        let folder = test.name.split_once('/').unwrap_or_default().0;
        test.sample = names_the_samples(folder);
    }
    tests.sort_by_key(|test| !test.sample);
    let first_hidden = tests.iter().position(|test| !test.sample);
    let scored = &mut tests[first_hidden.unwrap_or(0)..];
    let share = total.split(scored.len());
    scored.iter_mut().for_each(|test| test.points = share);
    let root = Group {
        members: Member::tests(0..tests.len()),
        max_points: Some(total),
        ..Group::default()
    };
    (tests, root)
}

fn names_the_samples(name: &str) -> bool {
    matches!(name.to_lowercase().as_str(), "sample" | "samples")
}

impl GroupSpec {
    pub fn expects_partial_scores(&self) -> bool {
        self.scoring == Some(Scoring::Min)
    }

    fn dependencies(&self) -> &[String] {
        self.depends_on.as_ref().map_or(&[], |list| &list.0)
    }

    fn globs(&self, document: &Document) -> Result<Vec<Glob>, InputError> {
        let default = [format!("{}/*", globset::escape(&self.name))];
        let patterns = self.tests.as_ref().map_or(&default[..], |list| &list.0);
        if patterns.iter().map(String::len).sum::<usize>() > MOST_PATTERN_BYTES {
            let cause = format!("a group's globs may take {MOST_PATTERN_BYTES} bytes");
            return Err(self.tests_error(document, cause));
        }
        let bad = |error: globset::Error| self.tests_error(document, error.to_string());
        let globs = patterns.iter().map(|pattern| Glob::new(pattern));
        globs.collect::<Result<_, _>>().map_err(bad)
    }

    fn tests_error(&self, document: &Document, cause: String) -> InputError {
        match &self.tests {
            Some(tests) => document.error(tests, cause),
            None => document.error(&self.name, cause),
        }
    }

    /// Tells its `members` among the problem's `tests` what they are worth, unless an earlier group has.
    fn group(&self, members: Vec<TestId>, points: Points, tests: &mut [Test]) -> Group {
        let (aggregation, each) = match self.scoring {
            Some(Scoring::PerTest) => (Aggregation::EqualShares, points.split(members.len())),
            Some(Scoring::AllOrNothing | Scoring::Min) | None => {
                (Aggregation::AllOrNothing, points)
            }
        };
        for member in &members {
            let test = &mut tests[member.0];
            test.sample |= self.sample;
            test.exhaustive = self.exhaustive;
            if test.points == Points::ZERO {
                test.points = each;
            }
        }
        Group {
            name: self.name.to_string(),
            members: members.into_iter().map(Member::Test).collect(),
            max_points: Some(points),
            aggregation,
            depends_on: self.dependencies().to_vec(),
            ..Group::default()
        }
    }
}

fn indices_by_name<'a>(
    document: &Document,
    specs: &'a [GroupSpec],
) -> Result<HashMap<&'a str, usize>, InputError> {
    let mut indices = HashMap::new();
    for (index, GroupSpec { name, .. }) in specs.iter().enumerate() {
        let cause = if index == MOST_GROUPS {
            format!("a problem may have {MOST_GROUPS} groups")
        } else if name.is_empty() || name.contains(char::is_control) {
            "a group's name is one line of text".to_owned()
        } else if indices.insert(name.as_str(), index).is_some() {
            format!("two groups are named `{}`", **name)
        } else {
            continue;
        };
        return Err(document.error(name, cause));
    }
    Ok(indices)
}

fn check_dependencies(
    document: &Document,
    specs: &[GroupSpec],
    indices: &HashMap<&str, usize>,
) -> Result<(), InputError> {
    let lists = || (specs.iter()).filter_map(|spec| Some((spec, spec.depends_on.as_ref()?)));
    let mut edges = vec![Vec::new(); specs.len()];
    for (spec, list) in lists() {
        for name in &list.0 {
            let unknown = || {
                let error = document.error(list, format!("there is no group `{name}`"));
                error.suggest(name, specs.iter().map(|spec| spec.name.as_str()))
            };
            let to = *indices.get(name.as_str()).ok_or_else(unknown)?;
            edges[indices[spec.name.as_str()]].push(to);
        }
    }
    let Some(spec) = on_cycle(&edges).map(|index| &specs[index]) else {
        return Ok(());
    };
    let cause = format!("group `{}` depends on itself, in a circle", *spec.name);
    Err(match &spec.depends_on {
        Some(list) => document.error(list, cause),
        None => document.error(&spec.name, cause),
    })
}

/// A group that depends on itself, if any does. The search is depth first, and follows each edge once.
fn on_cycle(edges: &[Vec<usize>]) -> Option<usize> {
    let mut unfollowed: Vec<_> = edges.iter().map(|edges| edges.iter()).collect();
    let mut is_on_path = vec![false; edges.len()];
    for start in 0..edges.len() {
        let mut path = vec![start];
        while let Some(&from) = path.last() {
            is_on_path[from] = true;
            match unfollowed[from].next() {
                Some(&to) if is_on_path[to] => return Some(to),
                Some(&to) => path.push(to),
                None => {
                    is_on_path[from] = false;
                    path.pop();
                }
            }
        }
    }
    None
}

/// Each group's points.
fn shares(
    document: &Document,
    specs: &[GroupSpec],
    stated_total: Option<&At<Score>>,
) -> Result<Vec<Points>, InputError> {
    let stated = || specs.iter().filter_map(|spec| spec.points.as_ref());
    let is_extra = |spec: &GroupSpec| spec.sample || spec.exhaustive;
    let only_extras = stated().next().is_none() && specs.iter().all(is_extra);
    let takes_share = |spec: &GroupSpec| spec.points.is_none() && (only_extras || !is_extra(spec));
    let sharers = specs.iter().filter(|spec| takes_share(spec)).count();
    let sum: Points = stated().map(|score| score.0).sum();
    let total = match stated_total {
        Some(total) => total.0,
        None if sharers == 0 => sum,
        None => FULL_MARKS,
    };
    if let Some(at) = stated_total.or(stated().next_back())
        && (sum > total || sharers == 0 && sum != total)
    {
        let cause = format!("the groups' points add up to {sum}, but the problem's are {total}");
        let help = "points may be exact fractions, such as \"100/3\"; \
                    groups that state none share what is left";
        return Err(document.error(at, cause).help(help));
    }
    let share = (total + sum * Points::whole(-1)).split(sharers);
    let points = |spec: &GroupSpec| match &spec.points {
        Some(score) => score.0,
        None if takes_share(spec) => share,
        None => Points::ZERO,
    };
    Ok(specs.iter().map(points).collect())
}

/// The tests in the order of their first groups, and each group's members.
fn assign(
    document: &Document,
    specs: &[GroupSpec],
    declared: Vec<Declared>,
) -> Result<(Vec<Test>, Vec<Vec<TestId>>), InputError> {
    let owners = owners(document, specs, &declared)?;
    let filled: HashSet<&usize> = owners.iter().flatten().collect();
    for (index, spec) in specs.iter().enumerate() {
        if !filled.contains(&index) {
            let name = spec.name.as_str();
            let error = spec.tests_error(document, format!("group `{name}` matches no test"));
            let example = declared.first().map_or("", |first| &first.test.name);
            return Err(error.help(format!(
                "`tests` (by default `{name}/*`) is matched against names such as `{example}`"
            )));
        }
    }
    let mut owned = Vec::from_iter(declared.into_iter().zip(owners));
    owned.sort_by_key(|(_, owners)| owners.first().copied());
    let (mut tests, mut members) = (Vec::new(), vec![Vec::new(); specs.len()]);
    for (declared, owners) in owned {
        if owners.is_empty() {
            let cause = format!("test `{}` is in no group", declared.test.name);
            let help = "add it to the `tests` of a `[[group]]` in problem.toml";
            return Err(declared.error(document, cause).help(help));
        }
        for owner in owners {
            members[owner].push(TestId(tests.len()));
        }
        tests.push(declared.test);
    }
    Ok((tests, members))
}

/// The groups of each test, in order. All the groups' globs are matched at once.
fn owners(
    document: &Document,
    specs: &[GroupSpec],
    declared: &[Declared],
) -> Result<Vec<Vec<usize>>, InputError> {
    let (mut globs, mut group_of) = (Vec::new(), Vec::new());
    for (index, spec) in specs.iter().enumerate() {
        globs.extend(spec.globs(document)?);
        group_of.resize(globs.len(), index);
    }
    let too_many = |cause: String| specs[0].tests_error(document, cause);
    let globs = GlobSet::new(globs).map_err(|error| too_many(error.to_string()))?;
    let mut memberships = 0;
    let owners = |Declared { test, .. }: &Declared| {
        let mut groups = Vec::from_iter(globs.matches(&test.name).into_iter().map(|n| group_of[n]));
        groups.dedup();
        memberships += groups.len();
        if memberships > MOST_MEMBERS {
            return Err(too_many(format!(
                "the groups may have {MOST_MEMBERS} members in all"
            )));
        }
        let mut pairs = groups
            .windows(2)
            .map(|pair| (&specs[pair[0]], &specs[pair[1]]));
        let Some((first, second)) = pairs.find(|(a, b)| a.exhaustive != b.exhaustive) else {
            return Ok(groups);
        };
        let (test, other) = (&test.name, first.name.as_str());
        let cause = format!("test `{test}` is already in group `{other}`");
        let help = "an exhaustive group shares no tests with one that always runs";
        Err(second.tests_error(document, cause).help(help))
    };
    declared.iter().map(owners).collect()
}

/// An exhaustive group with no points to lose takes those of the all-or-nothing groups instead.
fn charge_exhaustive_failures(specs: &[GroupSpec], groups: &mut [Group]) {
    let is_free = |group: &Group| group.max_points == Some(Points::ZERO);
    let mut guards = Vec::new();
    for (spec, group) in specs.iter().zip(groups.iter_mut()) {
        if spec.exhaustive && is_free(group) {
            // Its own dependencies can cost it nothing, and could now close a circle.
            group.depends_on.clear();
            guards.push(group.name.clone());
        }
    }
    let is_guard: HashSet<&String> = guards.iter().collect();
    for group in groups {
        if group.aggregation == Aggregation::AllOrNothing && !is_free(group) {
            group.depends_on.retain(|name| !is_guard.contains(name));
            group.depends_on.extend(guards.iter().cloned());
        }
    }
}
