//! Packages that state no time limit.

use serde_json::Value;

use super::sums;
use crate::support::{Scene, column};

/// With no multiplier, the limit is the slowest time, rounded up.
const UNLIMITED: &str =
    "problem_format_version: 2025-09\nlimits: {time_multipliers: {ac_to_time_limit: 1}}\n";

/// Runs the statement before it prints `a + b`.
fn after(statement: &str) -> String {
    let headers = "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>";
    let read = r#"int a, b; if (scanf("%d %d", &a, &b) != 2) return 1;"#;
    format!("{headers}\nint main(void) {{ {read} {statement}; printf(\"%d\\n\", a + b); }}")
}

fn busy(seconds: &str) -> String {
    after(&format!("while (clock() < ({seconds}) * CLOCKS_PER_SEC)"))
}

/// The limit that a solution which passes is judged under.
fn limit_ms(scene: &Scene) -> Value {
    let ran = scene.judge("run p accepted/sum.c --json").exits(0);
    ran.json()["results"][0]["limits"]["time_ms"].take()
}

/// A package with this many tests in each of these folders of `secret`; `a` is the folder's index.
fn many(metadata: &str, folders: &[&str], count: usize) -> Scene {
    let mut tests = Vec::new();
    for (a, folder) in (0..).zip(folders) {
        tests.extend((0..count).map(|n| (format!("secret/{folder}/{n:02}"), a, n as i32)));
    }
    let tests = Vec::from_iter(tests.iter().map(|(name, a, b)| (&**name, *a, *b)));
    sums(metadata, &tests)
}

fn count(result: &Value, verdict: &str) -> usize {
    let verdicts = column(&result["tests"], "verdict").into_iter();
    verdicts.filter(|found| *found == verdict).count()
}

#[test]
fn a_solution_counts_on_the_tests_where_it_may_not_time_out() {
    let scene = sums(UNLIMITED, &[("secret/easy", 1, 2), ("secret/hard", 2, 2)]);
    scene.package(&[("submissions/slow/busy.c", &busy("a == 1 ? 1.1 : 2.1"))]);
    for (rule, limit) in [
        ("{use_for_time_limit: lower}", 3000.0),
        ("{use_for_time_limit: upper}", 1000.0),
        ("{secret/easy: {use_for_time_limit: lower}}", 2000.0),
        (
            "{'*/e*': {permitted: [AC]}, '*/h*': {required: [TLE]}}",
            2000.0,
        ),
        ("{secret/easy: {permitted: [AC, TLE]}}", 1000.0),
        (
            "{secret: {permitted: [AC], use_for_time_limit: false}}",
            1000.0,
        ),
    ] {
        scene.package(&[("submissions/submissions.yaml", &format!("slow: {rule}"))]);
        assert_eq!(limit_ms(&scene), limit, "{rule}");
    }
    scene.package(&[(
        "submissions/submissions.yaml",
        "slow: {use_for_time_limit: low}",
    )]);
    let refusal = "submissions.yaml:1: `use_for_time_limit`: expected `lower`";
    scene.judge("check p").exits(2).says(refusal);
}

#[test]
fn a_solution_that_is_still_computing_is_given_more_time() {
    let scene = sums(UNLIMITED, &[("secret/1", 1, 2)]);
    scene.package(&[("submissions/accepted/busy.c", &busy("4.1"))]);
    assert_eq!(limit_ms(&scene), 5000.0);
}

#[test]
fn a_solution_that_hangs_is_not_waited_for_on_every_test() {
    let scene = many(UNLIMITED, &["all"], 60);
    let validator =
        "import sys\nsys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)";
    scene.package(&[
        ("output_validator/v.py", validator),
        ("submissions/accepted/asleep.c", &after("sleep(25)")),
        ("submissions/time_limit_exceeded/too.c", &after("sleep(26)")),
    ]);
    let ran = scene.judge("check p --json -j 8").exits(1);
    let ran =
        ran.says("accepted/asleep.c timed out on test secret/all/00 even under a limit of 3 s");
    let document = ran.says("too.c timed out on 7 tests, so later").json();
    let results = document["results"].as_array().unwrap();
    assert_eq!(
        column(&document["results"], "verdict"),
        ["TLE", "AC", "TLE"]
    );
    for (result, timeouts, is_expected) in [(&results[0], 1, false), (&results[2], 7, true)] {
        assert_eq!(result["limits"]["time_ms"], 1000.0);
        assert_eq!(
            (count(result, "TLE"), count(result, "SKIP")),
            (timeouts, 60 - timeouts)
        );
        assert_eq!(result["as_expected"], is_expected);
    }
}

#[test]
fn a_partial_solution_that_hangs_still_gets_its_later_groups_and_its_score_checked() {
    let scene = many(&format!("{UNLIMITED}type: scoring"), &["g0", "g1", "g2"], 9);
    for (group, points) in [("g0", 20), ("g1", 30), ("g2", 50)] {
        let file = format!("data/secret/{group}/test_group.yaml");
        scene.package(&[(&file, &format!("max_score: {points}"))]);
    }
    scene.package(&[("submissions/partial/p.c", &after("if (a < 2) sleep(25)"))]);
    for (score, code) in [(50, 0), (80, 1)] {
        let rule = format!("partial: {{score: {score}}}");
        scene.package(&[("submissions/submissions.yaml", &rule)]);
        let document = scene.judge("check p --json -j 8").exits(code).json();
        let counts = ["TLE", "SKIP", "AC"].map(|v| count(&document["results"][1], v));
        assert_eq!(counts, [8, 10, 9]);
    }
}
