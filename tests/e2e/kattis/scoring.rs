//! Groups and scores of Kattis packages.

use super::{MODERN, one_sum, sums};
use crate::support::Scene;
use crate::support::package::{printing, unexpected};

pub const TESTS: [(&str, i32, i32); 5] = [
    ("sample/1", 1, 0),
    ("secret/g1/1", 2, 0),
    ("secret/g1/2", 3, 0),
    ("secret/g2/1", 4, 0),
    ("secret/g2/2", 5, 0),
];

/// Accepts anything, and writes the output into the feedback file that its argument names.
const SCORER: &str = "import sys
open(sys.argv[3] + sys.argv[4], 'w').write(sys.stdin.read())
sys.exit(42)";

/// The points of a solution that prints this expression.
fn points(scene: &Scene, expression: &str) -> f64 {
    scene.write("s.py", printing(expression));
    scene.run("p s.py")["results"][0]["points"]
        .as_f64()
        .unwrap()
}

/// The points of a solution that fails only the test whose `a` is this.
pub fn failing(scene: &Scene, a: i32) -> f64 {
    points(scene, &format!("a * (a != {a})"))
}

#[test]
fn legacy_subtasks_score_as_the_default_grader_does() {
    let scene = sums("type: scoring", &TESTS);
    let subtask = |points| {
        format!("on_reject: break\ngrader_flags: min\naccept_score: {points}\nrange: 0 {points}")
    };
    scene.package(&[
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        ),
        (
            "data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        ),
        ("data/secret/g1/testdata.yaml", &subtask(30)),
        ("data/secret/g2/testdata.yaml", &subtask(70)),
        (
            "submissions/partially_accepted/small.py",
            &printing("a * (a < 5)"),
        ),
        ("submissions/partially_accepted/all.py", &printing("a")),
        ("submissions/partially_accepted/none.py", &printing("0")),
        ("submissions/wrong_answer/none.py", &printing("0")),
    ]);
    assert_eq!([1, 3, 4].map(|a| failing(&scene, a)), [100.0, 70.0, 30.0]);
    let results = scene.checked(1);
    assert_eq!(results["accepted/sum.c"]["max_points"], 100.0);
    assert_eq!(
        unexpected(&results),
        ["partially_accepted/all.py", "partially_accepted/none.py"]
    );
}

#[test]
fn a_legacy_group_breaks_at_its_first_failure_unless_told_to_continue() {
    let scene = sums("type: scoring", &TESTS);
    scene.package(&[("data/testdata.yaml", "grader_flags: always_accept")]);
    assert_eq!(failing(&scene, 3), 4.0);
    scene.package(&[("data/secret/testdata.yaml", "grader_flags: sum")]);
    assert_eq!(failing(&scene, 3), 2.0);
    scene.package(&[(
        "data/testdata.yaml",
        "grader_flags: always_accept\non_reject: continue\nreject_score: -0.5",
    )]);
    assert_eq!(failing(&scene, 3), 3.5);
    scene.package(&[("data/secret/testdata.yaml", "grader_flags: avg")]);
    assert_eq!(failing(&scene, 3), 1.625);
}

#[test]
fn a_legacy_solution_that_is_rejected_as_a_whole_gets_no_points() {
    let scene = sums("type: scoring", &TESTS);
    assert_eq!([0, 5].map(|a| failing(&scene, a)), [5.0, 0.0]);
    scene.judge("run p s.py").says("WA  0/5").says("no points");
    scene.package(&[(
        "data/secret/testdata.yaml",
        "grader_flags: accept_if_any_accepted",
    )]);
    scene.package(&[("data/secret/g2/testdata.yaml", "grader_flags: sum")]);
    assert_eq!(failing(&scene, 5), 4.0);
    let both_readings = "group secret/g2 is rejected, yet its score of 1 counts";
    scene.judge("run p s.py").says(both_readings);
}

#[test]
fn the_oldest_packages_set_scores_in_problem_yaml() {
    let grading = "grading: {accept_score: 7, reject_score: 2, on_reject: grade}";
    let scene = sums(&format!("type: scoring\n{grading}"), &TESTS);
    scene.package(&[("data/testdata.yaml", "grader_flags: always_accept")]);
    assert_eq!(failing(&scene, 2), 30.0);
}

#[test]
fn a_score_that_the_package_rules_out_is_a_judge_error() {
    let modern = sums(&format!("{MODERN}type: scoring"), &TESTS);
    for group in ["g1", "g2"] {
        modern.write(
            &format!("p/data/secret/{group}/test_group.yaml"),
            "max_score: 60",
        );
    }
    let excess = "group secret scores 120, but the package allows it at most 100";
    modern.judge("check p").exits(3).says(excess);
    assert_eq!(failing(&modern, 2), 60.0);
    modern.package(&[("data/secret/g1/test_group.yaml", "score_aggregation: sum")]);
    let unscored = "needs an output validator to score its tests";
    modern.judge("check p").exits(2).says(unscored);

    let unbounded = sums(&format!("{MODERN}type: scoring"), &TESTS[1..]);
    let settings = "max_score: unbounded\noutput_validator_args: [score.txt]";
    unbounded.package(&[
        ("output_validator/v.py", SCORER),
        ("data/secret/test_group.yaml", settings),
    ]);
    unbounded.write("s.py", printing("a - 3"));
    let negative = "test secret/g1/1 scores -1";
    unbounded.judge("run p s.py").exits(3).says(negative);

    let legacy = sums("type: scoring", &TESTS);
    for (file, range, code, text) in [
        ("secret/", "0 3", 0, "group secret scores 4, but"),
        ("", "0 4", 3, "allows it at most 4"),
        ("", "6 inf", 3, "allows it at least 6"),
        ("", "0 4.999", 0, "1 as expected"),
    ] {
        legacy.write(
            &format!("p/data/{file}testdata.yaml"),
            format!("range: {range}"),
        );
        legacy.judge("check p").exits(code).says(text);
    }
}

#[test]
fn a_legacy_validator_scores_with_or_without_the_score_mode() {
    for validation in ["custom score", "custom"] {
        let scene = one_sum(&format!(
            "type: scoring\nvalidation: {validation}\nvalidator_flags: score.txt"
        ));
        scene.package(&[("output_validators/v.py", SCORER)]);
        assert_eq!(points(&scene, "41.5"), 41.5);
        scene.write("s.py", "print(0)").expect("p s.py", "AC");
    }
}

#[test]
fn modern_groups_score_and_require_one_another() {
    let scene = sums(&format!("{MODERN}type: scoring"), &TESTS);
    scene.package(&[
        ("data/secret/g1/test_group.yaml", "max_score: 30"),
        (
            "data/secret/g2/test_group.yaml",
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/g1",
        ),
        ("submissions/partial/small.py", &printing("a * (a < 5)")),
        ("submissions/partial/smaller.py", &printing("a * (a < 4)")),
        (
            "submissions/submissions.yaml",
            "partial/*:\n  score: [30, 65]\n  secret/g2:\n    score: 35",
        ),
    ]);
    assert_eq!([1, 3, 4].map(|a| failing(&scene, a)), [100.0, 0.0, 65.0]);
    assert_eq!(unexpected(&scene.checked(1)), ["partial/smaller.py"]);
    scene.package(&[(
        "data/secret/g1/test_group.yaml",
        "max_score: 30\nrequire_pass: secret/g2",
    )]);
    scene
        .judge("check p")
        .exits(2)
        .says("`secret/g2` is not an earlier group");
}

#[test]
fn a_modern_validator_gives_a_score_or_a_multiplier() {
    let scene = sums(&format!("{MODERN}type: scoring"), &TESTS[1..]);
    let settings = |text: &str| scene.package(&[("data/secret/test_group.yaml", text)]);
    scene.package(&[("output_validator/v.py", SCORER)]);
    settings("output_validator_args: [score_multiplier.txt]");
    assert_eq!(points(&scene, "0.5"), 50.0);
    // The validator accepts it, so it is no wrong answer.
    scene.write("s.py", "print(0)").expect("p s.py", "PARTIAL");
    settings("output_validator_args: [score.txt]\nscore_aggregation: min");
    assert_eq!(points(&scene, "10 * a"), 20.0);
    scene.write("s.py", "print(101)").expect("p s.py", "JE");
    settings("output_validator_args: [score.txt]\nmax_score: unbounded");
    assert_eq!(points(&scene, "101"), 404.0);
}

#[test]
fn draft_groups_share_the_points_that_others_leave() {
    let scene = sums(
        "problem_format_version: 2023-07-draft\ntype: scoring",
        &TESTS,
    );
    scene.package(&[(
        "data/secret/g1/testdata.yaml",
        "scoring:\n  score: 30\n  aggregation: min",
    )]);
    assert_eq!([3, 4].map(|a| failing(&scene, a)), [70.0, 30.0]);
}

#[test]
fn domjudge_gives_a_groups_score_once() {
    let scene = sums("type: scoring", &TESTS);
    let tagged = format!("# @EXPECTED_SCORE@: 10\n{}", printing("a * (a < 5)"));
    scene.package(&[
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: sum",
        ),
        ("data/secret/g1/testdata.yaml", "accept_score: 10"),
        ("data/secret/g2/testdata.yaml", "accept_score: 20"),
        ("submissions/partial/small.py", &tagged),
    ]);
    let results = scene.checked(0);
    assert_eq!(
        (results.len(), &results["accepted/sum.c"]["points"]),
        (2, &30.0.into())
    );
}
