//! The programs of Kattis and Polygon packages, built and run as those systems do it.

use crate::support::package::unexpected;
use crate::support::{Scene, assert_has, message};

fn kattis(files: &[(&str, &str)]) -> Scene {
    let scene = Scene::new();
    let yaml = "problem_format_version: 2025-09\nname: Words\nlimits: {time_limit: 5}";
    let test = [("data/secret/1.in", "1\n"), ("data/secret/1.ans", "beta\n")];
    scene
        .package(&[("problem.yaml", yaml)])
        .package(&test)
        .package(files);
    scene
}

fn polygon(checker: &str, solution: (&str, &str, &str)) -> Scene {
    let (name, kind, text) = solution;
    let xml = format!(
        r#"<problem short-name="p"><judging input-file="" output-file=""><testset name="tests">
        <time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual"/></tests></testset></judging>
        <assets><checker type="testlib"><source path="check.cpp" type="cpp.g++17"/></checker>
        <solutions><solution tag="main"><source path="{name}" type="{kind}"/></solution></solutions></assets></problem>"#
    );
    let checker = format!(
        "#include <algorithm>\n#include <cstdint>\n#include <fstream>
        bool within(long long n, long long low, long long high) {{ return low <= n && n <= high; }}
        bool within(long long, unsigned long long, unsigned long long) {{ return false; }}
        int main(int, char **files) {{ long long n = 0; std::ifstream(files[2]) >> n; return !(n == 60000 && {checker}); }}"
    );
    let scene = Scene::new();
    scene.package(&[
        ("problem.xml", &xml),
        ("check.cpp", &checker),
        (name, text),
        ("tests/01", "30000 30000\n"),
        ("tests/01.a", "60000\n"),
    ]);
    scene
}

#[test]
fn included_files_and_a_validators_own_are_in_the_working_folder() {
    let cpp = "#include <fstream>\n#include <iostream>
        int main() { std::string word; std::ifstream(\"lists/words.txt\") >> word >> word; std::cout << word; }";
    let scene = kattis(&[
        ("include/default/lists/words.txt", "alpha beta"),
        (
            "submissions/accepted/a.py",
            "print(open('lists/words.txt').read().split()[1])",
        ),
        ("submissions/accepted/b.cpp", cpp),
        ("input_validators/v/largest.txt", "1"),
        (
            "input_validators/v/v.py",
            "exit(42 if input() <= open('largest.txt').read() else 43)",
        ),
        ("input_validators/script/run", "#!/bin/sh\nexit $(cat code)"),
        ("input_validators/script/code", "42"),
        ("output_validator/word.txt", "beta"),
        (
            "output_validator/v.py",
            "exit(42 if open(0).read().strip() == open('word.txt').read() else 43)",
        ),
    ]);
    let results = scene.checked(0);
    assert_eq!((results.len(), unexpected(&results)), (2, vec![]));
    scene.write("mine.cpp", cpp).expect("p mine.cpp", "AC");
}

#[test]
fn python_2_is_not_read_into_a_string() {
    let validator = r#"'''Usage:
print nothing; raw_input() is gone
'''
import sys
if sys.stdin.read().split() != ['beta']:
    sys.stderr.write(f"wrong: print the word")
    sys.exit(43)
sys.exit(42)"#;
    let scene = kattis(&[
        ("output_validator/v.py", validator),
        ("submissions/accepted/a.py", "print('beta')"),
        ("submissions/accepted/old.py", "print('be'),\nprint 'ta'"),
    ]);
    assert_eq!(Vec::from_iter(scene.checked(0).keys()), ["accepted/a.py"]);
}

#[test]
fn polygons_cpp_has_the_integer_types_of_windows() {
    let python = ("a.py", "python.3", "print(60000)");
    for checker in [
        "within(n, 1, 1000000000000)",
        "within(n, int64_t(1), INT64_MAX) && std::max(n, 3'000'000'000) > n",
        // This builds only as it is.
        "std::max(long(n), 3000000000) > n",
    ] {
        polygon(checker, python).expect("p p/a.py", "AC");
    }
    let broken = polygon("within(n, 1, 1000000000000) && missing", python);
    let result = broken.expect("p p/a.py", "JE");
    assert_has(message(&result), "1000000000000) && missing");
}

#[test]
fn polygons_free_pascal_is_in_delphis_mode() {
    let sum = "var a, b, c: integer; begin read(a, b); c := a + b; writeln(c) end.";
    let results = polygon("true", ("a.pas", "pas.fpc", sum)).checked(0);
    assert_eq!((results.len(), unexpected(&results)), (1, vec![]));
}

#[test]
fn a_folder_submission_has_its_own_files_and_its_links_within_the_package() {
    let scene = kattis(&[
        ("submissions/accepted/a.py", "print('beta')"),
        (
            "submissions/accepted/data/a.py",
            "print(open('word.txt').read())",
        ),
        ("submissions/accepted/data/word.txt", "beta"),
        (
            "submissions/accepted/module/main.py",
            "from lib.word import *",
        ),
        ("common/word.py", "print('beta')"),
    ]);
    super::shell(
        &scene,
        "cd p/submissions/accepted; mkdir link; ln -s ../a.py link/only.py
        ln -s ../../../common module/lib; ln -s nowhere module/broken.txt",
    );
    let results = scene.checked(0);
    assert_eq!((results.len(), unexpected(&results)), (4, vec![]));

    // A contestant's folder gets no such trust, and no link may leave the package.
    scene.write("outside.py", "print('beta')");
    super::shell(
        &scene,
        "mkdir p/theirs; ln -s ../common/word.py p/theirs/a.py
        ln -sf $PWD/outside.py p/submissions/accepted/link/only.py",
    );
    scene
        .judge("run p p/theirs")
        .exits(2)
        .says("a.py was left out");
    scene.judge("check p").exits(2).says("only.py was left out");
}

#[test]
fn a_specs_own_solution_may_link_within_the_problem() {
    let scene = Scene::new();
    scene.problem("p", "solutions = { linked = 'AC' }", &[("", "1\n")]);
    scene.write("p/one.py", "print(1)");
    super::shell(&scene, "mkdir p/linked; ln -s ../one.py p/linked/a.py");
    scene.judge("check p").exits(0);
}
