//! Two-run problems that are declared in TOML alone.

use crate::support::{Scene, assert_has, column, message};

/// A point of a 26 by 26 grid, a coordinate a line, goes through two letters.
const GRID: &str = r#"[checker]
kind = "round-trip"
modes = ["pack", "unpack"]
case-lines = 2
pattern = "[a-z]{2}"
"#;

const TESTS: [&str; 3] = [
    "pack\n3\n0\n1\n25\n7\n3\n3\n",
    "pack\n2\n4\n9\n0\n1\n",
    "pack\n1\n25\n7\n",
];

fn scene(spec: &str, tests: &[&str]) -> Scene {
    let scene = Scene::new();
    scene.write("p/problem.toml", spec);
    for (number, test) in (1..).zip(tests) {
        scene.write(&format!("p/tests/{number}.in"), test);
    }
    scene
}

/// A solution of the grid problem. `pack` sees `x` and `y`, `unpack` the line `m`; both see `i` and `t`.
fn grid_solution(pack: &str, unpack: &str) -> String {
    format!(
        "def letters(*numbers): return ''.join(chr(97 + n % 26) for n in numbers)
def numbers(m, shift=0): return [(ord(c) - 97 - shift) % 26 for c in m]
mode, t = input(), int(input())
for i in range(t):
    if mode == 'pack':
        x, y = int(input()), int(input())
        print({pack})
    else:
        m = input()
        print({unpack})"
    )
}

/// The message of a solution of the grid problem, which must get this verdict.
#[track_caller]
fn on_grid(keys: &str, pack: &str, unpack: &str, verdict: &str) -> String {
    let scene = scene(&format!("{GRID}{keys}"), &TESTS);
    scene.write("s.py", grid_solution(pack, unpack));
    message(&scene.expect("p s.py", verdict)).to_owned()
}

#[test]
fn a_second_problem_needs_no_code() {
    let scene = scene(GRID, &TESTS);
    scene.write(
        "s.py",
        grid_solution(r"letters(x, y) + ' \r\n'", "*numbers(m)"),
    );
    let result = scene.expect("p s.py --keep kept", "AC");
    assert_eq!(result["round_trip"]["distinct_cases"], 4);
    assert_eq!(result["round_trip"]["distinct_messages"], 4);
    assert_eq!(column(&result["tests"], "message"), ["", "", ""]);
    assert_eq!(scene.read("kept/p/s.py/2/output"), "ej \r\n\nab \r\n\n");
    assert_eq!(
        scene.read("kept/p/s.py/2/pass-2.input"),
        "unpack\n2\nab\nej\n"
    );
    assert_eq!(scene.read("kept/p/s.py/2/pass-2.output"), "0 1\n4 9\n");
}

#[test]
fn a_failure_names_its_pass_and_its_case() {
    let said = on_grid("", "letters(x, y, y)", "*numbers(m[:2])", "WA");
    assert_has(
        &said,
        "pass 1 (pack): case 1 (`0 1`): the message `abb` does not match",
    );
    let said = on_grid("", "letters(y, x)", "*numbers(m)", "WA");
    assert_has(&said, "pass 2 (unpack): case ");
    let said = on_grid("", "letters(x, y)", "1 // 0", "RE");
    assert_has(&said, "pass 2 (unpack): the solution exited with code 1");
}

#[test]
fn nothing_rides_on_trailing_spaces() {
    let (pack, unpack) = ("letters(x, x) + ' ' * y", "numbers(m)[0], len(m) - 2");
    assert_has(&on_grid("", pack, unpack, "WA"), "was decoded as");
}

#[test]
fn nothing_rides_on_the_order_of_cases() {
    let (pack, unpack) = ("letters(x + i, y + i)", "*numbers(m, i)");
    on_grid("shuffle = false\none-to-one = false", pack, unpack, "AC");
    on_grid("one-to-one = false", pack, unpack, "WA");
}

#[test]
fn nothing_rides_on_the_count() {
    let (pack, unpack) = ("letters(x + t, y + t)", "*numbers(m, t)");
    on_grid("one-to-one = false", pack, unpack, "AC");
    assert_has(
        &on_grid("", pack, unpack, "WA"),
        "one case has two messages: `0 1` is `de` in test 1, but `cd` in test 2",
    );
}

#[test]
fn an_uncounted_test_is_one_case_and_may_use_files() {
    let spec = "[io]\ninput = 'in.txt'\noutput = 'out.txt'
[checker]\nkind = 'round-trip'\ncounted = false";
    let scene = scene(spec, &["encode\na b\nc\n", "encode\nd\n"]);
    let source = "mode, *words = open('in.txt').read().split()
with open('out.txt', 'w') as f:
    f.write('-'.join(words) if mode == 'encode' else words[0].replace('-', ' '))";
    scene.write("s.py", source).expect("p s.py", "AC");
}

#[test]
fn a_malformed_test_is_not_the_solutions_fault() {
    let scene = scene(GRID, &["pack\n2\n1\n2\n"]);
    scene.write("s.py", grid_solution("letters(x, y)", "*numbers(m)"));
    let ran = scene.judge("run p s.py").exits(2);
    ran.says("the test ends after 1 of its 2 cases");
}

#[test]
fn each_pass_has_the_whole_time_limit() {
    let spec = "[limits]\ntime = '1s'\n[checker]\nkind = 'round-trip'\ncounted = false";
    let scene = scene(spec, &["encode\n5\n"]);
    let source = "import time
share = 0.7 if input() == 'encode' else 0.5
while time.process_time() < share: pass
print(input())";
    let result = scene.write("s.py", source).expect("p s.py", "AC");
    let test = &result["tests"][0];
    let [first, second] = [0, 1].map(|pass| test["passes"][pass]["cpu_ms"].as_f64().unwrap());
    assert!(first >= 690.0 && second >= 490.0, "{test:#}");
    assert_eq!(test["cpu_ms"], first.max(second));
}

#[test]
fn large_tests_are_audited_against_each_other_from_the_store_too() {
    let scene = Scene::new();
    let test = |first: u32| {
        let cases = (first..first + 5000).map(|case| format!("{case}\n"));
        format!("encode\n5000\n{}", String::from_iter(cases))
    };
    scene.write("p/problem.toml", "checker.kind = 'round-trip'");
    scene
        .write("p/tests/1.in", test(0))
        .write("p/tests/2.in", test(4000));
    // The second spells 4500 in two ways, by the test that it comes in.
    for (name, padded) in [
        ("right.py", "False"),
        ("wrong.py", "n == 4500 and numbers[0]"),
    ] {
        let source = format!(
            "mode, _, *numbers = open(0).read().split()
numbers = list(map(int, numbers))
for n in numbers: print('0' * bool(mode == 'encode' and {padded}) + str(n))"
        );
        scene.write(name, source);
    }
    for flags in ["--rerun --keep kept", "--rerun", ""] {
        let ran = scene.judge(&format!("run p right.py wrong.py --json {flags}"));
        let results = ran.exits(1).json()["results"].take();
        assert_eq!(results[0]["round_trip"]["distinct_cases"], 9000);
        assert_has(
            message(&results[1]),
            "`4500` in test 1, but `04500` in test 2",
        );
        assert_eq!(results[1]["tests"][0]["cached"], flags.is_empty());
    }
    assert!(scene.path("kept/p/right.py/1/input").exists());
    assert!(!scene.path("kept/p/right.py/1/pairs").exists());
}
