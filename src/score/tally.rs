//! From tests' results to the points of groups and of the whole.

use crate::model::{
    Aggregation, Award, GradePick, Grading, Group, GroupScore, Member, Points, Problem, TestResult,
    Verdict,
};

pub struct Tally {
    pub points: Points,
    /// The root group's.
    pub grade: Verdict,
    /// Named groups, parents first.
    pub groups: Vec<GroupScore>,
    /// By test index. Zero in a group that scores all or nothing, or is blocked.
    pub test_points: Vec<Points>,
}

/// `results` has one entry a test of the problem. A test that wasn't chosen earns nothing, but blocks nothing.
pub fn tally(problem: &Problem, results: &[Option<&TestResult>]) -> Tally {
    let mut counter = Counter {
        problem,
        results,
        groups: Vec::new(),
        test_points: vec![Points::ZERO; problem.tests.len()],
    };
    let root = counter.group(&problem.scoring);
    counter.groups.retain(|group| !group.name.is_empty());
    Tally {
        points: root.points,
        grade: root.grade,
        groups: counter.groups,
        test_points: counter.test_points,
    }
}

struct Counter<'a> {
    problem: &'a Problem,
    results: &'a [Option<&'a TestResult>],
    groups: Vec<GroupScore>,
    test_points: Vec<Points>,
}

#[derive(Clone, Copy)]
struct Earned {
    grade: Verdict,
    points: Points,
    /// Of what could be earned.
    fraction: Points,
}

impl Counter<'_> {
    fn test(&mut self, index: usize) -> Earned {
        let test = &self.problem.tests[index];
        let result = self.results[index];
        let grade = result.map_or(Verdict::Skipped, |result| result.verdict);
        let (points, fraction) = match (grade, result.and_then(TestResult::award)) {
            (Verdict::Accepted | Verdict::Partial, Some(Award::Fraction(part))) => {
                (test.points * part, part)
            }
            (Verdict::Accepted, Some(Award::Points(points))) => (points, Points::ONE),
            (Verdict::Accepted, None) => (test.points, Points::ONE),
            (Verdict::Skipped | Verdict::JudgeError, _) => (Points::ZERO, Points::ZERO),
            _ => (test.settings.reject_points, Points::ZERO),
        };
        self.test_points[index] = points;
        Earned {
            grade,
            points,
            fraction,
        }
    }

    fn group(&mut self, group: &Group) -> Earned {
        let place = self.groups.len();
        let members = self.counted_members(group);
        let grade = grade(group.grading, &members);
        let blocked_by = self.blocker(group);
        let points = match blocked_by {
            Some(_) => Points::ZERO,
            None => aggregate(group, &members),
        };
        if blocked_by.is_some() || group.aggregation == Aggregation::AllOrNothing {
            for test in group.tests() {
                self.test_points[test] = Points::ZERO;
            }
        }
        let fraction = match group.max_points {
            Some(most) if most > Points::ZERO => points.share_of(most),
            _ => Points::whole((grade == Verdict::Accepted).into()),
        };
        let score = GroupScore {
            name: group.name.clone(),
            grade,
            points,
            max_points: group.max_points,
            blocked_by,
        };
        self.groups.insert(place, score);
        Earned {
            grade,
            points,
            fraction,
        }
    }

    fn counted_members(&mut self, group: &Group) -> Vec<Earned> {
        let mut counted = Vec::new();
        let mut stopped = false;
        for member in &group.members {
            let (earned, counts) = match member {
                Member::Test(index) => (self.test(*index), true),
                Member::Group(inner) => (self.group(inner), !inner.uncounted),
            };
            if counts && !stopped {
                counted.push(earned);
                stopped = group.stops_at_failure && earned.grade.is_failure();
            }
        }
        counted
    }

    /// The first group that this one depends on, however indirectly, with a test that didn't pass.
    fn blocker(&self, group: &Group) -> Option<String> {
        let mut needed: Vec<&String> = group.depends_on.iter().collect();
        let mut next = 0;
        while let Some(&name) = needed.get(next) {
            next += 1;
            let Some(other) = self.problem.scoring.find(name) else {
                continue;
            };
            let mut results = other
                .tests()
                .into_iter()
                .filter_map(|test| self.results[test]);
            if results.any(|result| result.verdict != Verdict::Accepted) {
                return Some(name.clone());
            }
            for further in &other.depends_on {
                if !needed.contains(&further) {
                    needed.push(further);
                }
            }
        }
        None
    }
}

fn aggregate(group: &Group, members: &[Earned]) -> Points {
    let points = members.iter().map(|member| member.points);
    match group.aggregation {
        Aggregation::Sum => points.sum(),
        Aggregation::Average => points.sum::<Points>().split(members.len()),
        Aggregation::Min => points.min().unwrap_or_default(),
        Aggregation::Max => points.max().unwrap_or_default(),
        Aggregation::AllOrNothing => {
            let lowest = members.iter().map(|member| member.fraction).min();
            group.max_points.unwrap_or_default() * lowest.unwrap_or_default()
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

fn grade(grading: Grading, members: &[Earned]) -> Verdict {
    let grades = || members.iter().map(|member| member.grade);
    if !members.is_empty() && grades().all(|grade| grade == Verdict::Skipped) {
        return Verdict::Skipped;
    }
    if grading.accept_if_any_accepted && grades().any(|grade| grade == Verdict::Accepted) {
        return Verdict::Accepted;
    }
    let first = grades().find(|grade| grade.is_failure());
    let worst = || {
        WORST_FIRST
            .into_iter()
            .find(|bad| grades().any(|grade| grade == *bad))
    };
    match grading.pick {
        GradePick::FirstError => first,
        GradePick::WorstError => worst().or(first),
        GradePick::AlwaysAccept => None,
    }
    .unwrap_or(Verdict::Accepted)
}

/// For each test, the index of the first later test that still matters once it has failed.
pub fn resumption_points(problem: &Problem) -> Vec<usize> {
    fn walk(group: &Group, outer_end: Option<usize>, resume: &mut [usize]) {
        let fails_with_member =
            group.grading.pick != GradePick::AlwaysAccept && !group.grading.accept_if_any_accepted;
        let own_end = || group.tests().last().map_or(0, |last| last + 1);
        let end = group.stops_at_failure.then(|| {
            outer_end
                .filter(|_| fails_with_member)
                .unwrap_or_else(own_end)
        });
        for member in &group.members {
            match member {
                Member::Test(test) => resume[*test] = end.unwrap_or(test + 1),
                Member::Group(inner) => walk(inner, end.filter(|_| !inner.uncounted), resume),
            }
        }
    }
    let mut resume: Vec<usize> = (1..=problem.tests.len()).collect();
    walk(&problem.scoring, None, &mut resume);
    resume
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::{Answer, Input, Test};

    /// Groups as (tests, points, all or nothing, the earlier group that it depends on).
    fn problem(shape: &[(usize, i64, bool, Option<usize>)]) -> Problem {
        let mut problem = Problem::default();
        for (number, &(tests, points, whole, needs)) in shape.iter().enumerate() {
            let first = problem.tests.len();
            let mut test = Test::new("", Input::Text(String::new()), Answer::NotNeeded);
            test.points = Points::whole(points).split(if whole { 1 } else { tests });
            problem.tests.extend(vec![test; tests]);
            problem.scoring.members.push(Member::Group(Group {
                name: number.to_string(),
                members: (first..first + tests).map(Member::Test).collect(),
                max_points: Some(Points::whole(points)),
                aggregation: if whole {
                    Aggregation::AllOrNothing
                } else {
                    Aggregation::Sum
                },
                depends_on: Vec::from_iter(needs.filter(|n| *n < number).map(|n| n.to_string())),
                ..Group::default()
            }));
        }
        problem
    }

    fn tally_of(problem: &Problem, passed: &[bool]) -> Tally {
        let results = [Verdict::WrongAnswer, Verdict::Accepted].map(|v| TestResult::new(v, ""));
        let results: Vec<_> = passed
            .iter()
            .map(|ok| Some(&results[usize::from(*ok)]))
            .collect();
        tally(problem, &results)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn points_match_a_naive_count(
            shape in prop::collection::vec((1..5usize, 0..50i64, any::<bool>(), prop::option::of(0..5usize)), 1..6),
            passed in prop::collection::vec(prop::bool::weighted(0.8), 20),
        ) {
            // In twelfths, which every group size here divides.
            let (mut twelfths, mut next, mut sound) = (0, 0, Vec::<bool>::new());
            for &(tests, points, whole, needs) in &shape {
                let good = passed[next..next + tests].iter().filter(|ok| **ok).count();
                next += tests;
                let allowed = needs.and_then(|n| sound.get(n).copied()).unwrap_or(true);
                sound.push(allowed && good == tests);
                if allowed && (!whole || good == tests) {
                    twelfths += 12 * points * good as i64 / tests as i64;
                }
            }
            prop_assert_eq!(tally_of(&problem(&shape), &passed).points, Points::whole(twelfths).split(12));
        }
    }

    #[test]
    fn a_group_that_stops_counts_nothing_after_its_failure() {
        let mut problem = problem(&[(3, 30, false, None), (2, 10, false, None)]);
        let Member::Group(first) = &mut problem.scoring.members[0] else {
            unreachable!()
        };
        first.stops_at_failure = true;
        let tally = tally_of(&problem, &[true, false, true, true, true]);
        assert_eq!(
            (tally.points, tally.grade),
            (Points::whole(20), Verdict::WrongAnswer)
        );
        assert_eq!(resumption_points(&problem), [3, 3, 3, 4, 5]);
        problem.scoring.stops_at_failure = true;
        assert_eq!(resumption_points(&problem), [5, 5, 5, 4, 5]);
    }
}
