//! Kattis packages: layout, the default validator, limits, expectations and refusals.

mod graders;
mod objective;
mod scoring;
mod time_limit;
mod validators;

use crate::support::package::{printing, unexpected};
use crate::support::{SUM_C, Scene, column};

const MODERN: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 5\n";

/// A package `p` that asks for `a + b`. Each test is its name, `a` and `b`.
fn sums(metadata: &str, tests: &[(&str, i32, i32)]) -> Scene {
    let scene = Scene::new();
    scene.package(&[
        ("problem.yaml", metadata),
        ("submissions/accepted/sum.c", SUM_C),
    ]);
    for (name, a, b) in tests {
        scene.write(&format!("p/data/{name}.in"), format!("{a} {b}\n"));
        scene.write(&format!("p/data/{name}.ans"), format!("{}\n", a + b));
    }
    scene
}

fn one_sum(metadata: &str) -> Scene {
    sums(metadata, &[("secret/1", 1, 2)])
}

#[test]
fn tests_run_in_string_order() {
    let names = [
        "secret/2",
        "secret/10",
        "secret/a/x",
        "secret/a-b",
        "sample/9",
    ];
    for (metadata, last_two) in [
        ("", ["secret/a/x", "secret/a-b"]),
        (MODERN, ["secret/a-b", "secret/a/x"]),
    ] {
        let results = sums(metadata, &names.map(|name| (name, 1, 2))).checked(0);
        let order = column(&results["accepted/sum.c"]["tests"], "name");
        assert_eq!(order[..3], ["sample/9", "secret/10", "secret/2"]);
        assert_eq!(order[3..], last_two);
    }
}

#[test]
fn the_default_validator_keeps_kattis_rules() {
    for (flags, answer, output, verdict) in [
        (
            "float_relative_tolerance 1e-6",
            "1000000000",
            "1000000001",
            "AC",
        ),
        ("float_tolerance 1e-6", "1", "1.00001", "WA"),
        ("float_absolute_tolerance 0.5", "100", "101", "WA"),
        ("", "1", "1.0", "WA"),
        ("", "Yes", "yES", "AC"),
        ("case_sensitive", "Yes", "yES", "WA"),
        ("space_change_sensitive", "a b", "a  b", "WA"),
    ] {
        let scene = Scene::new();
        scene.package(&[
            ("problem.yaml", &format!("validator_flags: {flags}\n")),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", &format!("{answer}\n")),
        ]);
        scene.write("s.py", format!("print('{output}')"));
        scene.expect("p s.py", verdict);
    }
}

#[test]
fn a_test_overrides_its_groups_arguments() {
    let scene = sums(
        MODERN,
        &[("secret/1", 1, 2), ("secret/2", 1, 2), ("secret/3", 1, 2)],
    );
    scene.package(&[
        (
            "data/secret/test_group.yaml",
            "output_validator_args: [float_tolerance, 0.5]\nargs: [0.25]",
        ),
        ("data/secret/2.yaml", "output_validator_args: []"),
        ("data/secret/3.yaml", "args: [extra.txt]"),
        ("data/secret/3.files/extra.txt", "0.125"),
    ]);
    let offset = "float(open(w).read() if 't' in w else w)";
    scene.write(
        "s.py",
        format!(
            "import sys\nw = sys.argv[1]\n{}",
            printing(&format!("a + b + {offset}"))
        ),
    );
    let result = scene.expect("p s.py", "WA");
    assert_eq!(column(&result["tests"], "verdict"), ["AC", "WA", "AC"]);
}

#[test]
fn legacy_folders_bind_the_final_verdict_and_modern_ones_every_test() {
    let wrong_then_crash = printing("0 if a == 1 else 1 // 0");
    for (metadata, unmet) in [
        ("", vec!["wrong_answer/right.py"]),
        (
            MODERN,
            vec!["wrong_answer/mixed.py", "wrong_answer/right.py"],
        ),
    ] {
        let scene = sums(metadata, &[("secret/1", 1, 2), ("secret/2", 2, 2)]);
        scene.package(&[
            ("submissions/wrong_answer/mixed.py", &wrong_then_crash),
            ("submissions/wrong_answer/right.py", &printing("a + b")),
            ("submissions/run_time_error/crash.py", &printing("1 // 0")),
            ("submissions/rejected/mixed.py", &wrong_then_crash),
        ]);
        let results = scene.checked(1);
        assert_eq!((results.len(), unexpected(&results)), (5, unmet));
    }
}

#[test]
fn fail_fast_changes_no_expectation() {
    let draft = "problem_format_version: 2023-07-draft\nlimits: {time_limit: 5}";
    for (metadata, settings, skipped) in [
        (draft, "", "run_time_error/wrong.py"),
        (MODERN, "", "run_time_error/wrong.py"),
        ("", "on_reject: continue", "accepted/wrong.py"),
    ] {
        let scene = sums(metadata, &[("secret/1", 1, 2), ("secret/2", 2, 2)]);
        let wrong_then_crash = printing("0 if a == 1 else 1 // 0");
        scene.package(&[
            ("data/testdata.yaml", settings),
            ("submissions/accepted/wrong.py", &printing("0")),
            ("submissions/run_time_error/wrong.py", &printing("0")),
            ("submissions/run_time_error/mixed.py", &wrong_then_crash),
            ("submissions/wrong_answer/mixed.py", &wrong_then_crash),
            ("submissions/wrong_answer/wrong.py", &printing("0")),
        ]);
        let hasty = scene.judge("check p --json --fail-fast").exits(1).json();
        let whole = scene.checked(1);
        for result in hasty["results"].as_array().unwrap() {
            let name = result["solution"].as_str().unwrap();
            assert_eq!(result["as_expected"], whole[name]["as_expected"], "{name}");
            assert!(name != skipped || result["tests"][1]["verdict"] == "SKIP");
        }
        assert!(unexpected(&whole).contains(&"run_time_error/wrong.py"));
    }
}

#[test]
fn a_validator_gets_its_own_arguments_and_then_the_solutions_once() {
    let scene = one_sum(MODERN);
    let expecting = |args| format!("import sys\nsys.exit(42 if sys.argv[1:] == {args} else 43)");
    scene.package(&[
        (
            "data/secret/test_group.yaml",
            "args: [x]\ninput_validator_args: {named: [own]}",
        ),
        ("input_validators/named.py", &expecting("['own', 'x']")),
        ("input_validators/other.py", &expecting("['x']")),
    ]);
    scene.judge("check p").exits(0);
}

#[test]
fn submissions_yaml_adds_and_replaces_rules() {
    let scene = sums(
        MODERN,
        &[
            ("sample/1", 2, 2),
            ("secret/easy", 0, 0),
            ("secret/hard", 1, 2),
        ],
    );
    let rules = "
wrong_answer:
  permitted: [AC, WA, RTE]
other/{product, zero}.py:
  sample: {permitted: [AC]}
  secret/h*: {required: [WA]}
other/folder:
  permitted: [AC]
  language: python3
  entrypoint: start.py
";
    scene.package(&[
        ("submissions/submissions.yaml", rules),
        ("submissions/wrong_answer/mixed.py", &printing("1 // a")),
        ("submissions/other/product.py", &printing("a * b")),
        ("submissions/other/zero.py", &printing("0")),
        ("submissions/other/folder/start.py", &printing("a + b")),
        ("submissions/other/folder/main.py", &printing("-1")),
    ]);
    let results = scene.checked(1);
    assert_eq!(
        (results.len(), unexpected(&results)),
        (5, vec!["other/zero.py"])
    );
}

#[test]
fn the_time_limit_is_inferred_unless_it_is_stated() {
    let scene = one_sum("limits:\n  time_multiplier: 1\n");
    scene.package(&[(
        "submissions/time_limit_exceeded/spin.c",
        "int main(void) { for (;;); }",
    )]);
    scene
        .judge("check p")
        .exits(0)
        .says("the time limit is 1 s");
    scene.package(&[("domjudge-problem.ini", "timelimit = '0.3'\n")]);
    scene
        .judge("run p time_limit_exceeded/spin.c")
        .exits(1)
        .says("300 ms");
    scene.package(&[(".timelimit", "0.2\n")]);
    scene
        .judge("run p time_limit_exceeded/spin.c")
        .exits(1)
        .says("200 ms");
}

#[test]
fn domjudge_tags_outrank_the_folder() {
    let scene = one_sum("");
    let tagged = |tag| format!("# @EXPECTED_RESULTS@: {tag}\nprint(0)");
    scene.package(&[
        (
            "submissions/mixed/either.py",
            &tagged("CORRECT, WRONG-ANSWER"),
        ),
        ("submissions/wrong_answer/crash.py", &tagged("RUN-ERROR")),
        ("submissions/compiler_error/broken.c", "int"),
    ]);
    let results = scene.checked(1);
    assert_eq!(
        (results.len(), unexpected(&results)),
        (4, vec!["wrong_answer/crash.py"])
    );
}

#[test]
fn included_files_and_constants_reach_solutions() {
    let scene = Scene::new();
    scene.package(&[
        (
            "problem.yaml",
            &format!("{MODERN}constants:\n  unit: 1.50\n  big:\n    value: 1000\n    tex: 10^3\n"),
        ),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", "1.50 1000 10^3\n"),
        ("include/python3/given.py", "TEXT = '{{unit}} {{big}} '"),
        (
            "submissions/accepted/own.py",
            "import given\nprint(given.TEXT + '{{big.tex}}')",
        ),
    ]);
    assert_eq!(scene.checked(0).len(), 1);
    scene.write("s.py", "import given\nprint(given.TEXT + '10^3')");
    scene.expect("p s.py", "AC");
}

#[test]
fn an_untidy_package_loads_and_says_what_is_left_out() {
    let metadata = "\u{FEFF}name:\r\n  sv: Summa\r\nlimits:\r\nuuid: 7\r\nvalidator_flag: x\r\nvalidation:\r\ngrading:\r\n  show_test_data_groups: yes\r\n";
    let scene = sums(metadata, &[("secret/g1/1", 1, 2)]);
    scene.package(&[
        ("data/generate.sh", ""),
        ("data/secret/lost.ans", ""),
        ("data/sample/1.interaction", ""),
        ("data/secret/g1/1.desc", ""),
        ("data/secret/g2/testdata.yaml", "# nothing"),
        ("input_validators/format.ctd", "EOF"),
        ("submissions/accepted/sum.hs", ""),
        (
            "submissions/accepted/old.py",
            "#!/usr/bin/env python2\nprint 3",
        ),
        ("submissions/slow/sum.c", SUM_C),
    ]);
    for (to, name) in [
        ("../g1/1.in", "1.in"),
        ("../g1/1.ans", "1.ans"),
        ("gone", "old.png"),
        ("gone", "2.in"),
        ("..", "up"),
    ] {
        std::os::unix::fs::symlink(to, scene.path("p/data/secret/g2").join(name)).unwrap();
    }
    let results = scene.checked(0);
    assert_eq!(results.len(), 1);
    assert_eq!(
        column(&results["accepted/sum.c"]["tests"], "name"),
        ["secret/g1/1", "secret/g2/1"]
    );
    let ran = scene.judge("check p").says("input_validators/format.ctd");
    ran.says("accepted/old.py, submissions/accepted/sum.hs")
        .says("submissions/slow/sum.c")
        .says("did you mean `validator_flags`")
        .says("data/secret/g2/2.in, data/secret/lost.ans");
}

#[test]
fn what_would_be_judged_wrongly_is_refused_by_file_and_key() {
    for (file, text, cause) in [
        (
            "problem.yaml",
            "name: x\ntype: submit-answer",
            "problem.yaml:2: `type`: `submit-answer`",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "`2031-01` is not supported",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "calls for an output validator",
        ),
        (
            "problem.yaml",
            "validator_flags: float_tolerence 1",
            "did you mean `float_tolerance`",
        ),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "needs a number",
        ),
        (
            "problem.yaml",
            "limits:\n  memory: lots",
            "problem.yaml:2: `memory`",
        ),
        ("problem.yaml", "limits: 5", "`limits`: expected keys"),
        ("problem.yaml", "name: [", "not valid YAML"),
        (
            "data/testdata.yaml",
            "grading: custom",
            "testdata.yaml:1: `grading`: a custom grader needs `type: scoring`",
        ),
        (
            "static_validator/check.py",
            "",
            "static validators are not supported",
        ),
        (
            "domjudge-problem.ini",
            "special_compare = float",
            "ini:1: `special_compare`",
        ),
        (
            "data/secret/2.in",
            "",
            "2.in: this input has no `.ans` file",
        ),
        (
            "submissions/submissions.yaml",
            "accepted:\n  permited: [AC]",
            "did you mean `permitted`",
        ),
    ] {
        one_sum("")
            .package(&[(file, text)])
            .judge("check p")
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_package_is_judged_in_place_or_zipped_and_never_written_to() {
    let scene = one_sum("validation: custom");
    scene.package(&[
        (
            "output_validators/v/build",
            "#!/bin/sh\ncp verdict run && chmod +x run\n",
        ),
        (
            "output_validators/v/verdict",
            "#!/bin/sh\ncmp -s - \"$2\" && exit 42\nexit 43\n",
        ),
        ("submissions/wrong_answer/zero/main.py", "import zero"),
        ("submissions/wrong_answer/zero/zero.py", "print(0)"),
    ]);
    let before = scene.package_state();
    assert_eq!(scene.checked(0).len(), 2);
    assert_eq!(scene.package_state(), before);
    for (name, prefix) in [("flat.zip", ""), ("wrapped.kpp", "sum/")] {
        scene.zip_package(name, prefix);
        let document = scene.judge(&format!("check {name} --json")).exits(0).json();
        assert_eq!(column(&document["results"], "verdict"), ["AC", "WA"]);
    }
}

#[test]
fn tests_that_bapctools_must_generate_are_named() {
    for (tests, code) in [(&[("sample/1", 1, 2)][..], 0), (&[], 2)] {
        let scene = sums(MODERN, tests);
        scene.package(&[("generators/generators.yaml", "data: {}")]);
        let ran = scene.judge("check p").exits(code);
        ran.says("`generators/generators.yaml`")
            .says("`bt generate`");
    }
}

#[test]
fn doubtful_settings_get_one_warning_each() {
    let scene = sums("", &[("sample/1", 1, 2), ("secret/1", 2, 3)]);
    let metadata = "name: Größe\nvalidator_flags: float_tolerance 1e6\n";
    scene.write(
        "p/problem.yaml",
        encoding_rs::WINDOWS_1252.encode(metadata).0,
    );
    let shown = scene.judge("check p --time-limit 5s").exits(0).stdout;
    for warning in [
        "problem.yaml:2: ",
        "a tolerance of",
        "problem.yaml was read as windows-1252",
    ] {
        assert_eq!(shown.matches(warning).count(), 1, "{shown}");
    }
}
