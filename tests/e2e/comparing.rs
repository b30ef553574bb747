//! The built-in comparers. The solution prints its input, so each test states an output and an answer.

use serde_json::Value;

use crate::support::{Scene, assert_has, column, message};

/// Prints what its input spells in hexadecimal, since tests are cleaned on their way in.
const UNHEX_C: &str = r#"#include <stdio.h>
int main(void) { for (unsigned byte; scanf("%2x", &byte) == 1;) putchar(byte); }"#;

const FLOAT: &str = "kind = 'float'\nabsolute = 1e-6\nrelative = 1e-6";

/// Answer, output and verdict.
type Row<'a> = (&'a str, &'a [u8], &'a str);

fn scene(checker: &str, rows: &[Row]) -> Scene {
    let scene = Scene::new();
    scene.problem("p", &format!("[checker]\n{checker}"), &[]);
    for (number, (answer, output, _)) in (1..).zip(rows) {
        let hex: String = output.iter().map(|byte| format!("{byte:02x}")).collect();
        scene.write(&format!("p/tests/{number}.in"), hex);
        scene.write(&format!("p/tests/{number}.ans"), answer);
    }
    scene.write("unhex.c", UNHEX_C);
    scene
}

/// Checks each row's verdict, and gives the tests' entries.
#[track_caller]
fn judged(checker: &str, rows: &[Row]) -> Value {
    let tests = scene(checker, rows).run("p unhex.c")["results"][0]["tests"].take();
    let expected: Vec<&str> = rows.iter().map(|row| row.2).collect();
    assert_eq!(column(&tests, "verdict"), expected, "{tests:#}");
    tests
}

#[test]
fn only_finite_decimals_are_numbers() {
    let long = format!("0.{}", "3".repeat(164));
    let tests = judged(
        FLOAT,
        &[
            ("0.0", b"nan", "WA"),
            ("0.0", b"inf", "WA"),
            ("1e308", b"1e999", "WA"),
            ("0.0", b"0x0", "WA"),
            ("0.0", b"-0.0", "AC"),
            ("100000.0", b"1e5", "AC"),
            ("100000.0", b"100000.", "AC"),
            ("0.3333333", long.as_bytes(), "AC"),
        ],
    );
    assert_has(message(&tests[0]), "`nan`, which is not a finite decimal");
}

#[test]
fn a_tolerance_includes_its_bound_and_spares_no_integer() {
    judged(
        "kind = 'float'\nabsolute = 1e-6",
        &[
            ("0.100000", b"0.100001", "AC"),
            ("0.100000", b"0.1000011", "WA"),
        ],
    );
    let tests = judged(
        "kind = 'float'\nrelative = 1e-6",
        &[
            ("1000000000", b"1000000001", "WA"),
            ("1000000000.0", b"1000000001", "AC"),
        ],
    );
    assert_has(message(&tests[0]), "must be met exactly");
}

#[test]
fn a_kattis_package_keeps_its_own_rule_for_integers_and_case() {
    let scene = Scene::new();
    scene
        .write(
            "p/problem.yaml",
            "validator_flags: float_relative_tolerance 1e-6\n",
        )
        .write("p/.timelimit", "2\n")
        .write("p/data/secret/1.in", "yes 1000000001\n")
        .write("p/data/secret/1.ans", "YES 1000000000\n")
        .write("echo.c", crate::support::ECHO_C);
    scene.expect("p echo.c --time-limit 2s", "AC");
}

#[test]
fn line_ends_and_byte_order_marks_make_no_difference() {
    let forms = ["1 2\n3\n", "1 2\r\n3\r\n", "\u{FEFF}1 2\n3\n", "1 2\n3"];
    let pairs = forms
        .iter()
        .flat_map(|a| forms.map(|b| (*a, b.as_bytes(), "AC")));
    let rows: Vec<Row> = pairs.collect();
    for checker in [
        "",
        FLOAT,
        "kind = 'lines'",
        "kind = 'lines'\nany-order = true",
    ] {
        judged(checker, &rows);
    }
}

#[test]
fn an_input_reaches_the_solution_clean() {
    let scene = Scene::new();
    let tests = ["1\r\n2\r\n", "\u{FEFF}1\n2\n", "1\n2"].map(|input| (input, "1\n2\n"));
    scene.problem("p", "[checker]\nkind = 'exact'", &tests);
    scene.write("echo.c", crate::support::ECHO_C);
    scene.expect("p echo.c", "AC");
}

#[test]
fn an_input_stays_as_untidy_as_an_answer_that_is_compared_exactly() {
    let scene = Scene::new();
    let tests = ["1\r\n2\r\n", "\u{FEFF}1\n2\n", "1\n2"].map(|text| (text, text));
    scene.problem("p", "[checker]\nkind = 'exact'", &tests);
    scene.write("echo.c", crate::support::ECHO_C);
    scene.expect("p echo.c", "AC");
}

#[test]
fn exact_names_the_byte() {
    let tests = judged(
        "kind = 'exact'",
        &[
            ("ab\n", b"ab\r\n", "WA"),
            ("ab\n", b"\xEF\xBB\xBFab\n", "WA"),
            ("ab\n", b"ab", "WA"),
            ("ab\r\nc", b"ab\r\nc", "AC"),
        ],
    );
    assert_eq!(
        column(&tests, "message"),
        [
            "byte 3 (line 1, column 3): expected a line feed (0x0a), got a carriage return (0x0d)",
            "byte 1 (line 1, column 1): expected `a` (0x61), got a byte order mark",
            "byte 3 (line 1, column 3): expected a line feed (0x0a), got the end of the output",
            "",
        ]
    );
}

#[test]
fn lines_keep_inner_spaces_and_may_ignore_case_and_order() {
    judged(
        "kind = 'lines'",
        &[
            ("a b\nc\n", b"a b \t\nc\n\n \n", "AC"),
            ("a b\n", b"a  b\n", "WA"),
            ("a\n", b" a\n", "WA"),
            ("a\nb\n", b"b\na\n", "WA"),
        ],
    );
    let tests = judged(
        "kind = 'lines'\nignore-case = true\nany-order = true",
        &[
            ("Да\nno\n", "NO\nдА\n".as_bytes(), "AC"),
            ("a\nb\n", b"a\na\n", "WA"),
        ],
    );
    assert_eq!(
        message(&tests[1]),
        "line 2: `a` has no match in the answer; the output lacks `b`, line 2 of the answer"
    );
}

#[test]
fn strange_bytes_are_wrong_and_shown_escaped() {
    let outputs: [(&[u8], &str); 3] = [
        (b"5\0\n", r"5\x00"),
        (b"5\xFF\xFE\n", r"5\xff\xfe"),
        (b"\x1b[2J5\n", r"\x1b[2J5"),
    ];
    for (output, shown) in outputs {
        let ran = scene("", &[("5\n", output, "WA")]).judge("run p unhex.c");
        let ran = ran.exits(1).says(&format!("expected `5`, got `{shown}`"));
        assert!(!ran.stdout.contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn a_hundred_wrong_lines_show_the_first_and_count_the_rest() {
    let lines = |word| -> String { (1..=100).map(|n| format!("{n} {word}\n")).collect() };
    let (answer, output) = (lines("yes"), lines("no"));
    let ran = scene("", &[(&answer, output.as_bytes(), "WA")]).judge("run p unhex.c");
    let ran = ran
        .exits(1)
        .says("line 1, column 3: expected `yes`, got `no`")
        .says("94 more lines of the answer, 94 more lines of the output");
    assert!(ran.stdout.lines().count() < 60, "{}", ran.stdout);
}

#[test]
fn one_wrong_token_in_fifty_megabytes_is_found_and_shown_briefly() {
    const ONE_LONG_LINE: &str = r#"import sys
sys.stdout.write("1234 " * 9_000_000 + "1235 " + "1234 " * 999_999)"#;
    let scene = Scene::with_own_cache();
    scene.problem(
        "p",
        "[limits]\ntime = '10s'",
        &[("", &("1234 ".repeat(10_000_000) + "\n"))],
    );
    scene.write("long.py", ONE_LONG_LINE);
    let ran = scene.judge("run p long.py").exits(1);
    let ran = ran.says("line 1, column 45000001: expected `1234`, got `1235`");
    assert!(ran.stdout.len() < 4000, "{}", ran.stdout);
}
