use super::{break_checker, class, sum, sum_with_solutions};
use crate::support::{Scene, assert_has};

/// Each case as `suite: name`, with its outcome unless it passed.
fn cases(scene: &Scene, arguments: &str, code: i32) -> Vec<String> {
    let arguments = format!("{arguments} --junit new/junit.xml");
    scene.judge(&arguments).exits(code);
    let xml = scene.read("new/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let describe = |case: roxmltree::Node| {
        let [suite, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap());
        let outcome = case.first_element_child().map(|e| e.tag_name().name());
        let line = format!("{suite}: {name} {}", outcome.unwrap_or_default());
        line.trim_end().to_owned()
    };
    let cases = document
        .descendants()
        .filter(|e| e.has_tag_name("testcase"));
    cases.map(describe).collect()
}

#[test]
fn under_run_a_case_is_a_test() {
    let scene = sum("");
    assert_eq!(
        cases(&scene, "run sum small.c broken.c --fail-fast", 1),
        [
            "sum/small.c: samples/1",
            "sum/small.c: small/1",
            "sum/small.c: small/2",
            "sum/small.c: large/1 failure",
            "sum/small.c: large/2 skipped",
            "sum/broken.c: broken.c failure",
        ]
    );
    assert_has(&scene.read("new/junit.xml"), "+ -7303");
}

#[test]
fn under_check_an_expected_failure_passes() {
    let cases = cases(&sum_with_solutions(), "check", 1);
    let solutions: Vec<_> = cases.iter().filter(|c| c.starts_with("sum")).collect();
    assert_eq!(
        solutions,
        ["sum: good.c", "sum: small.c", "sum: surprise.c failure"]
    );
}

#[test]
fn the_judges_failure_is_an_error() {
    let scene = sum("");
    break_checker(&scene);
    let cases = cases(&scene, "run sum good.c --test samples", 3);
    assert_eq!(cases, ["sum/good.c: samples/1 error"]);
}

#[test]
fn any_name_and_output_make_valid_xml() {
    let scene = class();
    let graded = cases(&scene, "grade class", 0);
    assert!(
        graded.contains(&"sum: <script>alert(1)/sum.c failure".to_owned()),
        "{graded:?}"
    );
    scene.write("a\x01\u{FFFF}&.c", scene.read("hostile.c"));
    let run = cases(&scene, "run sum 'a\x01\u{FFFF}&.c' --test samples", 1);
    assert_eq!(run, [r"sum/a\x01\u{ffff}&.c: samples/1 failure"]);
}

#[test]
fn a_report_that_cannot_be_written_loses_no_other() {
    let scene = sum("");
    let ran = scene.judge("run sum good.c --junit good.c/out.xml --html out.html");
    let ran = ran.exits(2).says("can't write good.c/out.xml");
    ran.says("1 solution: 1 accepted");
    assert_has(&scene.read("out.html"), "good.c");
}

#[test]
fn a_link_is_written_through() {
    let scene = sum("");
    std::os::unix::fs::symlink("target.xml", scene.path("link.xml")).unwrap();
    scene.judge("run sum good.c --junit link.xml").exits(0);
    assert_has(&scene.read("target.xml"), "<testsuites");
}
