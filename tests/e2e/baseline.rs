//! `--baseline`: what changed since an earlier run.

use serde_json::{Value, json};

use crate::reports::{SMALL_C, break_checker, class, sum, sum_with_solutions};
use crate::support::{JUDGE, Ran, SUM_C, Scene, assert_has, message};

fn save(scene: &Scene, arguments: &str) -> Value {
    let ran = scene.judge(&format!("{arguments} --json"));
    scene.write("base.json", &ran.stdout);
    ran.json()
}

/// Each change as `kind solution: message`.
#[track_caller]
fn changes(scene: &Scene, arguments: &str, code: i32) -> Vec<String> {
    let ran = scene.judge(&format!("{arguments} --baseline base.json --json"));
    let document = ran.exits(code).json();
    let line = |change: &Value| {
        let [kind, solution] = ["kind", "solution"].map(|key| change[key].as_str().unwrap());
        format!("{kind} {solution}: {}", message(change))
    };
    let changes = document["changes"].as_array().unwrap();
    changes.iter().map(line).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn lists_what_is_worse_missing_new_and_better() {
    let scene = sum("");
    scene.write("same.c", SUM_C);
    save(&scene, "run sum good.c small.c same.c hostile.c");
    scene.write("good.c", SMALL_C).write("small.c", SUM_C);
    let run = "run sum small.c broken.c ./same.c good.c";
    assert_eq!(
        changes(&scene, run, 1),
        [
            "worse good.c: AC → WA; 100 → 40 points; test large/1 was AC, now WA (and 1 more)",
            "missing hostile.c: was WA, and is not in this run",
            "new broken.c: CE with a score of 0",
            "better small.c: WA → AC; 40 → 100 points; test large/1 was WA, now AC (and 1 more)",
        ]
    );
    let reports = "--baseline base.json --junit out.xml --html out.html";
    let ran = scene.judge(&format!("{run} {reports}"));
    ran.says("worse    good.c on sum: AC → WA")
        .says("1 worse than the baseline");
    assert_has(&scene.read("out.xml"), r#"type="worse""#);
    assert_has(&scene.read("out.html"), "100 → 40 points");
}

#[test]
fn a_newly_failing_test_is_worse_under_the_same_verdict_and_points() {
    let scene = class();
    save(&scene, "grade class");
    assert_eq!(changes(&scene, "grade class", 0), NONE);
    scene.write(
        "class/Boris/sum.c",
        SMALL_C.replace("a < 7000", "a < 7000 && a > 11"),
    );
    assert_eq!(
        changes(&scene, "grade class --out out", 1),
        ["worse Boris/sum.c: test samples/1 was AC, now WA"]
    );
    assert_has(&scene.read("out/results.json"), "was AC, now WA");
}

#[test]
fn a_contestants_new_file_is_compared_with_the_old_one() {
    let scene = class();
    save(&scene, "grade class");
    std::fs::remove_file(scene.path("class/Boris/sum.c")).unwrap();
    scene.write("class/Boris/1.c", scene.read("broken.c"));
    assert_eq!(
        changes(&scene, "grade class", 1),
        ["worse Boris/1.c: WA → CE; 40 → 0 points"]
    );
}

#[test]
fn a_regression_fails_a_check_that_is_as_expected() {
    let scene = sum_with_solutions();
    scene.write("solutions/sum/surprise.c", SUM_C);
    save(&scene, "check");
    scene.write("solutions/sum/small.c", scene.read("hostile.c"));
    scene.judge("check").exits(0);
    assert_has(
        &changes(&scene, "check", 1)[0],
        "worse small.c: 40 → 0 points",
    );
}

#[test]
fn work_that_either_run_left_out_is_no_change() {
    let scene = sum("");
    scene.write("late.c", SMALL_C.replace("a < 7000", "a > 11"));
    let whole = "run sum good.c small.c late.c";
    for (flags, code) in [("--test small", 0), ("--fail-fast", 1)] {
        let part = format!("{whole} {flags}");
        save(&scene, whole);
        assert_eq!(changes(&scene, &part, code), NONE, "{flags}");
    }
    save(&scene, &format!("{whole} --fail-fast"));
    assert_eq!(changes(&scene, whole, 1), NONE);
}

#[test]
fn the_judges_failure_is_not_the_solutions_regression() {
    let scene = sum("");
    save(&scene, "run sum good.c");
    break_checker(&scene);
    assert_eq!(
        changes(&scene, "run sum good.c", 3),
        ["missing good.c: was AC, now not judged"]
    );
}

#[test]
fn only_a_large_slowdown_is_noted_and_it_fails_nothing() {
    let scene = sum("");
    let run = "run sum good.c --test samples";
    let mut earlier = save(&scene, run);
    earlier["results"][0]["tests"][0]["cpu_ms"] = json!(0.001);
    scene.write("base.json", earlier.to_string());
    assert_eq!(changes(&scene, run, 0), NONE);
    let spin = "#include <time.h>\n__attribute__((constructor)) void spin(void) { while (clock() < CLOCKS_PER_SEC / 4); }";
    scene.write("good.c", format!("{SUM_C}\n{spin}"));
    assert_has(
        &changes(&scene, run, 0)[0],
        "slower good.c: test samples/1 took 0 ms, now",
    );
}

#[test]
fn a_minimal_document_is_read_in_any_encoding() {
    let scene = sum("");
    let result = json!({"problem": "sum", "solution": "small.c", "verdict": "WA", "points": 70});
    let text = format!("{:#}", json!({"format": 1, "results": [result]}));
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), windows.into_bytes(), utf16] {
        scene.write("base.json", bytes);
        assert_eq!(
            changes(&scene, "run sum small.c", 1),
            ["worse small.c: 70 → 40 points"]
        );
    }
    assert_eq!(changes(&scene, "run sum small.c --test small", 0), NONE);
}

#[test]
fn an_unusable_baseline_stops_the_run_before_it_starts() {
    let scene = sum("");
    let run = "run sum good.c --baseline base.json";
    scene.judge(run).exits(2).says("base.json: no such file");
    for (text, complaint) in [
        ("", "the file is empty"),
        (
            "{\n\"format\": 1,\n\"results\": [",
            "base.json:3: this is not a baseline",
        ),
        (r#"{"format": 2, "results": 0}"#, "has format 2"),
        (
            r#"{"format": 1, "counterexample": null}"#,
            "missing field `results`",
        ),
    ] {
        scene.write("base.json", text);
        assert_eq!(scene.judge(run).exits(2).says(complaint).stdout, "");
    }
}

#[test]
fn a_baseline_may_come_from_a_command() {
    let scene = sum("");
    save(&scene, "run sum good.c");
    let line = r#""$0" run sum good.c --baseline <(cat base.json) --json"#;
    let ran = scene.start("bash").args(["-c", line, JUDGE]).output();
    assert_eq!(
        Ran::from(ran.unwrap()).exits(0).json()["changes"],
        json!([])
    );
}
