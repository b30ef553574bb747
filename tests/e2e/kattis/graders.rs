//! A package's own grader.

use super::scoring::{TESTS, failing};
use super::{one_sum, sums};
use crate::support::package::{printing, unexpected};
use crate::support::{Scene, column, message};

/// Multiplies the accepted members' scores, and its argument. It accepts unless that comes to less than 10.
const PRODUCT: &str = "import sys
score = float(sys.argv[1])
for line in sys.stdin:
    verdict, points = line.split()
    score *= float(points) if verdict == 'AC' else 1
print('AC' if score >= 10 else 'WA', score)";

fn graded() -> Scene {
    let scene = sums("type: scoring", &TESTS[1..]);
    scene.package(&[
        (".timelimit", "5"),
        ("graders/product.py", PRODUCT),
        (
            "data/testdata.yaml",
            "grading: custom\ngrader_flags: 1\non_reject: continue\naccept_score: 4",
        ),
        ("data/secret/g2/testdata.yaml", "grader_flags: 3"),
    ]);
    scene
}

#[test]
fn it_scores_each_level_of_groups_with_that_groups_flags() {
    let scene = graded();
    assert_eq!([0, 2, 4].map(|a| failing(&scene, a)), [768.0, 48.0, 192.0]);
    // The default grader passes over the flag that this group inherits.
    scene.package(&[("data/secret/g1/testdata.yaml", "grading: default")]);
    assert_eq!(failing(&scene, 0), 8.0 * 48.0);
    scene.package(&[("data/testdata.yaml", "")]);
    scene.package(&[("data/secret/g2/testdata.yaml", "")]);
    let unused = "no testdata.yaml says `grading: custom`: graders/product.py";
    scene.judge("check p").exits(0).says(unused);
}

#[test]
fn its_verdict_decides_where_a_group_breaks() {
    let scene = graded();
    scene.package(&[
        ("data/secret/testdata.yaml", "on_reject: break"),
        ("data/secret/g1/testdata.yaml", "grader_flags: 5"),
    ]);
    // It accepts the first group in spite of the failure, so the second still counts.
    assert_eq!(failing(&scene, 3), 20.0 * 48.0);
    scene.package(&[("data/secret/g1/testdata.yaml", "grader_flags: 0.5")]);
    let results = scene.checked(1);
    let rejected = &results["accepted/sum.c"];
    assert_eq!(unexpected(&results), ["accepted/sum.c"]);
    assert_eq!(column(&rejected["tests"], "verdict"), ["AC"; 4]);
    assert_eq!(
        (&rejected["verdict"], &rejected["points"]),
        (&"WA".into(), &0.0.into())
    );
    scene.judge("check p").says("grader rejects it");
    let partly = scene.judge("run p accepted/sum.c --test secret/g1");
    partly.exits(0).says("has seen only the chosen tests");
}

#[test]
fn it_reads_the_formats_four_verdicts() {
    let scene = sums("type: scoring", &TESTS[1..]);
    let expected = r"'AC 1.5\nWA -1\nRTE -1\nAC 1.5\n'";
    let grader = format!("import sys\nprint('AC', int(sys.stdin.read() == {expected}))");
    scene.package(&[("graders/g/main.py", &grader)]);
    for test in ["1", "2", "3", "4"] {
        scene.write(&format!("p/data/secret/g0/{test}.in"), format!("{test} 9"));
        scene.write(&format!("p/data/secret/g0/{test}.ans"), "0");
    }
    let settings = "grading: custom\non_reject: continue\naccept_score: 1.5\nreject_score: -1";
    scene.package(&[("data/secret/g0/testdata.yaml", settings)]);
    scene.write("s.py", printing("a if b == 0 else (a == 2) // (a != 3)"));
    assert_eq!(scene.expect("p s.py", "WA")["points"], 5.0);
}

#[test]
fn one_that_fails_or_says_nonsense_is_a_judge_error() {
    let scene = one_sum("type: scoring\nlimits: {time_limit: 5, validation_time: 1}");
    scene.package(&[("data/secret/testdata.yaml", "grading: custom")]);
    scene.write("wrong.py", "print(0)");
    for (body, cause) in [
        (r#"puts("AC 1"); return 2;"#, "exited with code 2"),
        ("", "did not print a verdict and a score"),
        (r#"puts("OK 1");"#, "such as `AC 12.5`: OK 1"),
        (r#"puts("AC nan");"#, "AC nan"),
        (r#"puts("AC 1\nAC 1");"#, "did not print"),
        (r#"puts("JE 0");"#, "reported a failure"),
        ("abort();", "was killed by SIGABRT"),
        ("sleep(20);", "wall clock limit"),
        ("?", "doesn't build"),
    ] {
        let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
        let grader = format!("{headers}\nint main(void) {{ {body} }}");
        scene.package(&[("graders/g.c", &grader)]);
        let ran = scene.judge("run p wrong.py --json").exits(3).says(cause);
        let result = &ran.json()["results"][0];
        assert_eq!(result["verdict"], "JE");
        assert!(message(result).starts_with("group secret: the grader"));
    }
    scene.judge("run p wrong.py").exits(3).says("doesn't build");
}

#[test]
fn its_answers_are_stored_and_a_new_grader_reruns_no_test() {
    let scene = Scene::with_own_cache();
    let clock = "import time\nprint('AC', time.time_ns() % 10**9)";
    scene.write("s.py", "print(1)").package(&[
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "grading: custom"),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", "1"),
        ("graders/g.py", clock),
    ]);
    let result = || scene.judge("run p s.py --json").json()["results"][0].take();
    assert_eq!(result()["points"], result()["points"]);
    scene.package(&[("graders/g.py", "print('AC 0.5')")]);
    let regraded = result();
    assert_eq!(regraded["points"], 0.5);
    assert_eq!(regraded["tests"][0]["cached"], true);
}

#[test]
fn there_must_be_one_that_can_run() {
    let scene = one_sum("type: scoring");
    scene.package(&[("data/testdata.yaml", "grading: custom")]);
    let refuses = |cause| scene.judge("check p").exits(2).says(cause);
    refuses("testdata.yaml:1: `grading`: `custom` needs one program in `graders`, and there are 0");
    scene.package(&[("graders/a.py", "print 'AC 1'")]);
    refuses("the grader can't be run").says("Python 2");
    scene.package(&[("graders/b.py", "")]);
    refuses("there are 2");
}
