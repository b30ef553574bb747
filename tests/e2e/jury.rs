//! Checker programs by each protocol, their failures, and the passes that they ask for.

use serde_json::Value;

use crate::support::{ECHO_C, Scene, assert_has, column, message};

/// A problem worth 10 points a test, whose solution `echo.c` prints its input.
fn scene(top: &str, protocol: &str, (name, source): (&str, &str), inputs: &[&str]) -> Scene {
    let scene = Scene::new();
    let spec = format!(
        "points = {}\n{top}\n[checker]\nkind = 'program'\nsource = '{name}'\nprotocol = '{protocol}'",
        10 * inputs.len()
    );
    let tests: Vec<_> = inputs.iter().map(|input| (*input, "right\n")).collect();
    scene.problem("p", &spec, &tests);
    scene.write(&format!("p/{name}"), source);
    scene.write("echo.c", ECHO_C);
    scene
}

/// Runs a Python checker on each row's output, and checks its verdict, points and message.
#[track_caller]
fn rulings(protocol: &str, checker: &str, rows: &[(&str, &str, f64, &str)]) {
    let inputs: Vec<&str> = rows.iter().map(|row| row.0).collect();
    let scene = scene("", protocol, ("check.py", checker), &inputs);
    let tests = scene.run("p echo.c")["results"][0]["tests"].take();
    assert_eq!(tests.as_array().unwrap().len(), rows.len());
    for (index, (_, verdict, points, said)) in rows.iter().enumerate() {
        let test = &tests[index];
        assert_eq!(test["verdict"], *verdict, "{test:#}");
        assert_eq!(test["points"], *points, "{test:#}");
        assert_has(message(test), said);
    }
}

#[test]
fn a_testlib_checker_rules_by_exit_code_and_stderr() {
    let checker = "import sys
test, output, answer = (open(name).read() for name in sys.argv[1:])
assert test == output and answer == 'right\\n'
code, _, words = output.partition(' ')
sys.stderr.write(words)
sys.exit(int(code))";
    rulings(
        "testlib",
        checker,
        &[
            ("0 ok well done", "AC", 10.0, "well done"),
            ("1 wrong answer too small", "WA", 0.0, "too small"),
            ("1 no prefix", "WA", 0.0, "no prefix"),
            ("2 wrong output format no number", "PE", 0.0, "no number"),
            ("3 FAIL better than ours", "JE", 0.0, "better than ours"),
            (
                "7 points 2.5 near",
                "PARTIAL",
                2.5,
                "25% of the points: near",
            ),
            ("7 points 10", "AC", 10.0, ""),
            ("0 partially correct (40)", "PARTIAL", 4.0, "40% of"),
            ("0 wrong answer", "JE", 0.0, "doesn't fit its own words"),
            ("7 points 0 far", "WA", 0.0, "far"),
            (
                "7 points 11 generous",
                "JE",
                0.0,
                "awarded 11, but the range is 0 to 10: generous",
            ),
            ("40 partially correct (40) some", "PARTIAL", 4.0, "some"),
            ("9 what", "JE", 0.0, "the checker exited with code 9: what"),
        ],
    );
}

#[test]
fn a_kattis_validator_rules_by_exit_code_and_feedback_files() {
    let checker = "import os, sys
test, answer, feedback = sys.argv[1:]
assert open(answer).read() == 'right\\n' and not os.listdir(feedback)
code, *files = input().split()
for name, text in (file.split('=') for file in files):
    with open(feedback + name + '.txt', 'w') as f: f.write(text)
sys.exit(int(code))";
    rulings(
        "kattis",
        checker,
        &[
            ("42", "AC", 10.0, ""),
            ("43 judgemessage=odd", "WA", 0.0, "odd"),
            ("42 score=3", "PARTIAL", 3.0, "30%"),
            ("42 score_multiplier=0.5", "PARTIAL", 5.0, "50%"),
            ("42 score=many", "JE", 0.0, "`many`"),
            ("43 score=3", "JE", 0.0, "also gave it a score"),
            ("0", "JE", 0.0, "exited with code 0, not 42 or 43"),
        ],
    );
}

#[test]
fn a_cms_checker_rules_by_stdout() {
    let checker = "import sys
test, answer, output = (open(name).read() for name in sys.argv[1:])
assert answer == 'right\\n'
outcome, words = output.split()
print(outcome)
print(words, file=sys.stderr)";
    rulings(
        "cms",
        checker,
        &[
            ("1.0 translate:success", "AC", 10.0, "correct"),
            ("0.25 close", "PARTIAL", 2.5, "close"),
            ("0 far", "WA", 0.0, "far"),
            ("1.5 generous", "JE", 0.0, "awarded 1.5"),
            ("fine words", "JE", 0.0, "`fine`"),
        ],
    );
}

#[test]
fn a_cms_manager_may_write_its_own_output_file() {
    let manager = "import sys
to_user, from_user = open(sys.argv[2], 'w'), open(sys.argv[1])
number = int(input())
print(number, file=to_user, flush=True)
reply = int(from_user.readline())
print(int(reply == 2 * number), flush=True)
print(reply, file=open('output.txt', 'w'))";
    let scene = Scene::new();
    let spec = "interactor = { source = 'manager.py', protocol = 'cms' }";
    scene.problem("p", spec, &[("21", "")]);
    scene.write("p/manager.py", manager);
    for (reply, verdict) in [("2 * int(input())", "AC"), ("len(input()) - 1", "WA")] {
        scene.write("a.py", format!("print({reply})"));
        scene.expect("p a.py", verdict);
    }
}

#[test]
fn a_checkers_words_may_be_in_cp1251_and_stay_text() {
    let checker = "import sys\nsys.stderr.buffer.write('нет\\x1b[2J'.encode('cp1251'))\nexit(1)";
    rulings("testlib", checker, &[("1", "WA", 0.0, r"нет\x1b[2J")]);
}

#[test]
fn a_broken_checker_is_the_jurys_fault_in_any_language() {
    let aborts = "#include <stdio.h>\n#include <stdlib.h>
int main(void) { fputs(\"no table\", stderr); abort(); }";
    let java = "public class Check { public static void main(String[] a) {
throw new IllegalStateException(\"no table\"); } }";
    let checkers = [
        (
            "check.c",
            "int main(void) { return no_table; }",
            "doesn't build",
        ),
        ("check.c", aborts, "SIGABRT"),
        ("check.py", "raise KeyError('no table')", "KeyError"),
        ("Check.java", java, "IllegalStateException"),
        ("check.js", "throw new Error('no table')", "crashed"),
    ];
    for (name, source, said) in checkers {
        let scene = scene("", "testlib", (name, source), &["1"]);
        let report = scene.judge("run p echo.c --json").exits(3).json();
        let result = &report["results"][0];
        assert_eq!(result["verdict"], "JE", "{result:#}");
        assert_has(message(result), said);
        assert_has(&message(result).replace('_', " "), "no table");
    }
}

#[test]
fn a_checker_that_hangs_is_the_jurys_fault() {
    let hangs = "import sys, time\nprint('stuck', file=sys.stderr, flush=True)\ntime.sleep(25)";
    let scene = Scene::new();
    scene
        .write(
            "p/problem.yaml",
            "validation: custom\nlimits:\n  validation_time: 1\n",
        )
        .write("p/output_validators/check.py", hangs)
        .write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "1\n")
        .write("echo.c", ECHO_C);
    let result = scene.expect("p echo.c --time-limit 1s", "JE");
    assert_has(message(&result), "wall clock limit of 3 s: stuck");
}

/// Wants as many passes as the test says, counts them in a file of its own, and ends as the test says.
fn counting_checker(protocol: &str) -> String {
    let (notes, output, accept) = match protocol {
        "kattis" => ("sys.argv[3]", "sys.stdin", "sys.exit(42 if good else 43)"),
        "cms" => ("''", "open(sys.argv[3])", "print(int(good))"),
        _ => ("''", "open(sys.argv[2])", "sys.exit(0 if good else 1)"),
    };
    format!(
        "import os, sys
notes, output = {notes}, {output}.read()
assert output == open(sys.argv[1]).read() and not os.path.exists(notes + 'nextpass.in')
wanted, done, end = output.split()
os.makedirs(notes + 'state', exist_ok=True)
with open(notes + 'state/seen', 'a') as f: f.write('x')
seen = os.path.getsize(notes + 'state/seen')
assert seen == int(done) + 1
if seen < int(wanted):
    with open(notes + 'nextpass.in', 'w') as f: print(wanted, seen, end, file=f)
good = end != 'both' and (seen < int(wanted) or end == 'accept')
{accept}"
    )
}

fn passes(test: &Value) -> usize {
    test["passes"].as_array().unwrap().len()
}

#[test]
fn a_checker_leads_through_passes_with_notes_that_last_one_test() {
    let inputs = [
        "4 0 accept",
        "2 0 accept",
        "3 0 reject",
        "5 0 accept",
        "2 0 both",
    ];
    for protocol in ["kattis", "testlib", "cms"] {
        let checker = counting_checker(protocol);
        let scene = scene("passes = 4", protocol, ("check.py", &checker), &inputs);
        let tests = scene.run("p echo.c")["results"][0]["tests"].take();
        let verdicts = column(&tests, "verdict");
        assert_eq!(verdicts, ["AC", "AC", "WA", "JE", "JE"], "{tests:#}");
        assert_eq!([0, 1, 2].map(|test| passes(&tests[test])), [4, 2, 3]);
        assert_has(message(&tests[2]), "pass 3: ");
        assert_has(message(&tests[3]), "allows only 4 passes");
        assert_has(message(&tests[4]), "also asked for another pass");
    }
}

#[test]
fn a_problem_of_one_pass_allows_no_second() {
    let checker = counting_checker("testlib");
    let scene = scene("", "testlib", ("check.py", &checker), &["2 0 accept"]);
    assert_has(
        message(&scene.expect("p echo.c", "JE")),
        "allows only 1 pass",
    );
}
